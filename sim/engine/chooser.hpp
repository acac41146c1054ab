// Every nondeterministic choice of a single-worker run is made here, so a run is replayed by replaying its chooser.
#pragma once

#include <cstddef>
#include <cstdint>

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
  RandomChooser(std::uint64_t seed, std::uint32_t preempt_period) : state_(seed), preempt_period_(preempt_period) {}

  std::size_t choose(Choice choice, std::size_t count) override {
    if (choice == Choice::preempt) return random_below(preempt_period_) == 0 ? 1 : 0;
    return random_below(count);
  }

 private:
  // SplitMix64. Seeding a Mersenne twister takes longer than a tiny trial, and the standard does not fix what a
  // distribution gives, while a seed must mean the same everywhere.
  std::size_t random_below(std::size_t bound) {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30U) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27U) * 0x94d049bb133111eb;
    return (bits >> 32U) * bound >> 32U;
  }

  std::uint64_t state_;
  std::uint32_t preempt_period_;
};

}  // namespace warpcheck::sim
