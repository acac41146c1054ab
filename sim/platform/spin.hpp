#pragma once

#include <atomic>
#include <thread>

namespace warpcheck::sim {

/// Waits for another core: briefly by spinning, then by giving up the core, in case that one is descheduled.
class Backoff {
 public:
  /// Ever longer pauses let one core make many updates in a row, while the cache line is its own.
  void wait() { pause(paused_ + kShortest); }
  /// For an event that comes once, and should not be slept through.
  void poll() { pause(kShortest); }

 private:
  static constexpr unsigned kShortest = 8;
  static constexpr unsigned kPatience = 1000;

  void pause(unsigned length) {
    if (paused_ >= kPatience) {
      std::this_thread::yield();
      return;
    }
    for (paused_ += length; length > 0; --length) {
#if defined(__x86_64__)
      __builtin_ia32_pause();
#elif defined(__aarch64__)
      asm volatile("yield");
#endif
    }
  }

  unsigned paused_ = 0;
};

/// For critical sections of a few instructions.
class SpinLock {
 public:
  bool try_lock() { return !held_.load(std::memory_order_relaxed) && !held_.exchange(true, std::memory_order_acquire); }
  void lock() {
    for (Backoff backoff; !try_lock();) backoff.wait();
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> held_{false};
};

/// Two lines of most processors, which fetch them in pairs.
inline constexpr std::size_t kCacheLine = 128;

}  // namespace warpcheck::sim
