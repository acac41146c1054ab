#pragma once

#include <cstddef>
#include <cstdint>
#include <thread>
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

  explicit operator bool() const { return stack_low != 0; }
  [[nodiscard]] std::uintptr_t stack_top() const { return stack_low + kStackSize; }
};

/// Stacks come from slabs and have no guard pages, of which a process may hold only some 32,000.
class FiberPool {
 public:
  explicit FiberPool(void (*entry)()) : entry_(entry) {}

  [[nodiscard]] bool has_idle() const { return idle_ > 0; }
  Fiber take_idle() {
    if (idle_ > 1) prefetch_context(stack_[idle_ - 2].context);
    return stack_[--idle_];
  }
  Fiber take() {
    if (!has_idle()) grow();
    return take_idle();
  }
  void reserve(std::size_t count) {
    while (stack_.size() < count) grow();
  }
  /// For a fiber that is about to suspend itself where it can pick up another thread of its launch. Returns where its
  /// context goes.
  Context* park(std::uintptr_t stack_low) {
    Fiber& parked = stack_[idle_++];
    parked.stack_low = stack_low;
    return &parked.context;
  }
  /// Makes the parked fibers fit for any launch.
  void restart_parked();
  /// For a fiber that was abandoned in the middle of a kernel. None may be parked.
  void restart(const Fiber& fiber) { *park(fiber.stack_low) = make_context(fiber.stack_top(), entry_); }

  /// A suspended fiber may hold the address of a thread-local variable, so another OS thread has to start it afresh.
  void move_to_this_thread();

 private:
  void grow();

  void (*entry_)();
  std::thread::id thread_;
  /// Has room for every fiber. The idle ones come first, and the parked are the last of those.
  std::vector<Fiber> stack_;
  std::size_t idle_ = 0;
  std::byte* slab_ = nullptr;
};

}  // namespace warpcheck::sim
