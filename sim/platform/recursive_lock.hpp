#pragma once

#include <atomic>
#include <mutex>
#include <thread>

namespace warpcheck::sim {

/// A thread that forks while it holds this still holds it in the child, which is not so of std::recursive_mutex.
class RecursiveLock {
 public:
  void lock() {
    if (owner_.load(std::memory_order_relaxed) != std::this_thread::get_id()) {
      mutex_.lock();
      owner_.store(std::this_thread::get_id(), std::memory_order_relaxed);
    }
    ++depth_;
  }

  void unlock() {
    if (--depth_ > 0) return;
    owner_.store({}, std::memory_order_relaxed);
    mutex_.unlock();
  }

 private:
  std::mutex mutex_;
  std::atomic<std::thread::id> owner_;
  unsigned depth_ = 0;
};

}  // namespace warpcheck::sim
