// Runs random programs on real threads under the real ThreadSanitizer, and prints each seed with 1 if that saw a race.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <barrier>
#include <cstdio>
#include <print>
#include <thread>
#include <vector>

#include "small_program.hpp"

using namespace test;

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): ThreadSanitizer's name
extern "C" const char* __tsan_default_options() { return "symbolize=0 halt_on_error=1 atexit_sleep_ms=0"; }

namespace {

constexpr int kRaceStatus = 66;

void run(const SmallProgram& program) {
  // ThreadSanitizer remembers four accesses to each eight bytes.
  static std::array<volatile std::int64_t, SmallProgram::kLocations> plain;
  static std::array<std::atomic<std::int64_t>, SmallProgram::kLocations> flags;
  // A static one would allocate at its first use, which ThreadSanitizer takes for a race.
  std::barrier barrier(2);
  // It can miss two accesses made at the same instant, so they take turns, by an atomic that orders nothing.
  static std::atomic<unsigned> turn;
  const auto perform = [&](unsigned thread) {
    for (unsigned index = 0; index < program.size; ++index) {
      if (!program.runs(index, thread)) continue;
      const Op& op = program.ops.at(index);
      const bool orders = op.order != memory_order::relaxed;
      while (turn.load(std::memory_order_relaxed) < index) std::this_thread::yield();
      switch (op.act) {
        case Act::plain_load: static_cast<void>(plain.at(op.location) + 0); break;
        case Act::plain_store: plain.at(op.location) = op.value; break;
        case Act::store:
          flags.at(op.location).store(1, orders ? std::memory_order_release : std::memory_order_relaxed);
          break;
        case Act::exchange:
          flags.at(op.location).exchange(1, orders ? std::memory_order_acq_rel : std::memory_order_relaxed);
          break;
        case Act::wait:
          while (flags.at(op.location).load(orders ? std::memory_order_acquire : std::memory_order_relaxed) == 0)
            std::this_thread::yield();
          break;
        default: barrier.arrive_and_wait();
      }
      if (op.act != Act::barrier || thread == 0) turn.store(index + 1, std::memory_order_relaxed);
    }
  };
  std::vector<std::thread> threads;
  threads.reserve(SmallProgram::kThreads);
  for (unsigned thread = 0; thread < SmallProgram::kThreads; ++thread) threads.emplace_back(perform, thread);
  for (std::thread& thread : threads) thread.join();
}

}  // namespace

int main() {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    if (fork() == 0) {
      dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
      run(random_hand_offs(seed, false));
      _exit(0);
    }
    int status = 0;
    wait(&status);
    if (!WIFEXITED(status) || (WEXITSTATUS(status) != 0 && WEXITSTATUS(status) != kRaceStatus)) return 1;
    std::println("{} {}", seed, WEXITSTATUS(status) == kRaceStatus ? 1 : 0);
    static_cast<void>(std::fflush(stdout));
  }
}
