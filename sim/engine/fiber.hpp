#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include "sim/platform/context_switch.hpp"

namespace warpcheck::sim {

/// A stack and a suspended context. It may be dropped without unwinding.
struct Fiber {
  static constexpr std::size_t kStackSize = std::size_t{1} << 20U;
  /// The part of the stack that kernels may not use: room for the frame that overflows and for reporting it.
  static constexpr std::size_t kStackReserve = kStackSize / 4;

  Context context = nullptr;
  std::uintptr_t stack_low = 0;
  std::uintptr_t stack_top = 0;
};

/// Stacks come from slabs and have no guard pages, of which a process may hold only some 32,000.
class FiberPool {
 public:
  explicit FiberPool(void (*entry)()) : entry_(entry) {}

  Fiber* take() {
    if (idle_.empty()) grow();
    Fiber* fiber = idle_.back();
    idle_.pop_back();
    return fiber;
  }
  /// For a fiber that is about to suspend itself where it can pick up another thread.
  void park(Fiber* fiber) { idle_.push_back(fiber); }
  /// For a fiber that was abandoned in the middle of a kernel.
  void restart(Fiber* fiber);

 private:
  void grow();

  void (*entry_)();
  std::deque<Fiber> all_;
  std::vector<Fiber*> idle_;
  std::byte* slab_ = nullptr;
};

}  // namespace warpcheck::sim
