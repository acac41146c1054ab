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

  [[nodiscard]] bool has_idle() const { return !idle_.empty(); }
  Fiber take_idle() {
    const Fiber fiber = idle_.back();
    idle_.pop_back();
    return fiber;
  }
  Fiber take() {
    if (idle_.empty()) grow();
    return take_idle();
  }
  /// For a fiber that is about to suspend itself where it can pick up another thread. Returns where its context goes.
  Context* park(const Fiber& fiber) { return &idle_.emplace_back(fiber).context; }
  /// For a fiber that was abandoned in the middle of a kernel.
  void restart(const Fiber& fiber) { idle_.push_back({make_context(fiber.stack_top(), entry_), fiber.stack_low}); }

  /// A suspended fiber may hold the address of a thread-local variable, so another OS thread has to start it afresh.
  void move_to_this_thread();

 private:
  void grow();

  void (*entry_)();
  std::thread::id thread_;
  std::size_t count_ = 0;
  std::vector<Fiber> idle_;
  std::byte* slab_ = nullptr;
};

}  // namespace warpcheck::sim
