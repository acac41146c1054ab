#pragma once

#include <algorithm>
#include <cstdint>

namespace warpcheck::sim {

/// Brent's cycle detection over a stream of observations, such as the places and values that a thread reads.
class SpinWatch {
 public:
  /// True when the observation closes a cycle that is the same as the one before it.
  bool repeats(std::uint64_t observation) {
    constexpr std::uint16_t kLongestCycle = 4096;
    cycle_ += observation;
    if (observation == anchor_) {
      streak_ = cycle_ == previous_cycle_ ? static_cast<std::uint8_t>(std::min(streak_ + 1, 2)) : 0;
      previous_cycle_ = cycle_;
      cycle_ = 0;
      steps_ = 0;
      return streak_ > 0;
    }
    if (++steps_ >= window_) {
      anchor_ = observation;
      window_ = std::min<std::uint16_t>(2 * window_, kLongestCycle);
      steps_ = 0;
      streak_ = 0;
      cycle_ = 0;
    }
    return false;
  }

  /// The thread had already been found repeating this cycle.
  [[nodiscard]] bool still_repeats() const { return streak_ > 1; }

 private:
  std::uint64_t anchor_ = 0;
  std::uint64_t cycle_ = 0;
  std::uint64_t previous_cycle_ = 0;
  std::uint16_t steps_ = 0;
  std::uint16_t window_ = 1;
  std::uint8_t streak_ = 0;
};

constexpr std::uint64_t mix(std::uint64_t first, std::uint64_t second) {
  constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
  const std::uint64_t product = (first ^ first >> 29U) * kOdd;
  return (product ^ product >> 32U) + second * kOdd;
}

}  // namespace warpcheck::sim
