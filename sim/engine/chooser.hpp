// Every nondeterministic choice of a single-worker run is made here, so a run is replayed by replaying its chooser.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>

namespace warpcheck::sim {

enum class Choice : std::uint8_t {
  block,        ///< which runnable block goes next
  thread,       ///< which ready thread of the block goes next
  preempt,      ///< 1 to stop the thread before this access
  leave_block,  ///< 1 to give another block a turn after a pre-emption
  stale_value   ///< how many writes back a load reads
};

class Chooser {
 public:
  Chooser() = default;
  Chooser(const Chooser&) = delete;
  Chooser& operator=(const Chooser&) = delete;
  virtual ~Chooser() = default;

  /// One of `count` alternatives. The first is the one that a run without a chooser takes.
  virtual std::size_t choose(Choice choice, std::size_t count) = 0;
};

class InOrderChooser final : public Chooser {
 public:
  std::size_t choose(Choice /*choice*/, std::size_t /*count*/) override { return 0; }
};

/// Runs the last block and the last thread first, each as far as it can go.
class ReversedChooser final : public Chooser {
 public:
  std::size_t choose(Choice choice, std::size_t count) override {
    return choice == Choice::block || choice == Choice::thread ? count - 1 : 0;
  }
};

class RandomChooser final : public Chooser {
 public:
  /// Pre-empts before one access in `preempt_period`, on average.
  RandomChooser(std::uint64_t seed, std::size_t preempt_period) : random_(seed), preempt_period_(preempt_period) {}

  // The standard fixes the engine's output but not a distribution's, and a seed must mean the same everywhere.
  std::size_t choose(Choice choice, std::size_t count) override {
    if (choice == Choice::preempt) return random_() % preempt_period_ == 0 ? 1 : 0;
    return random_() % count;
  }

 private:
  std::mt19937_64 random_;
  std::size_t preempt_period_;
};

}  // namespace warpcheck::sim
