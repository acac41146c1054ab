#pragma once

#include <cstdint>
#include <set>
#include <unordered_map>

#include "sim/platform/call_stack.hpp"

namespace warpcheck::sim {

/// What the program may still spend on trials, in events, and what they have shown of each kernel.
class TrialBudget {
 public:
  struct Kernel {
    std::string name;
    std::uint64_t spent = 0;
    bool was_tried_large = false;
    /// Of its latest execution: a short launch is not worth waking other cores for.
    std::uint64_t events_per_thread = UINT32_MAX;
    std::set<Pc> harmless;
    std::set<Pc> harmful;
  };

  Kernel& kernel(const void* entry) { return kernels_[entry]; }

  /// How many events the next trial of this kernel may take; 0 if there is to be none.
  [[nodiscard]] std::uint64_t allowance(const Kernel& kernel) const {
    return kernel.spent >= kPerKernel || spent_ >= kPerProgram ? 0 : kPerTrial;
  }

  void spend(Kernel& kernel, std::uint64_t events) {
    kernel.spent += events + kFixedCost;
    spent_ += events + kFixedCost;
  }

 private:
  static constexpr std::uint64_t kPerProgram = 1U << 24U;
  static constexpr std::uint64_t kPerKernel = 1U << 21U;
  static constexpr std::uint64_t kPerTrial = 1U << 19U;
  static constexpr std::uint64_t kFixedCost = 2048;

  std::uint64_t spent_ = 0;
  std::unordered_map<const void*, Kernel> kernels_;
};

}  // namespace warpcheck::sim
