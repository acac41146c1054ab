#include "sim/engine/fiber.hpp"

#include <utility>

#include "sim/platform/virtual_memory.hpp"

namespace warpcheck::sim {

void FiberPool::restart_parked() {
  for (std::size_t index = idle_; index-- > 0;) {
    Fiber& fiber = stack_[index];
    Context fresh = make_context(fiber.stack_top(), entry_);
    if (std::exchange(fiber.context, fresh) == fresh) return;
  }
}

void FiberPool::move_to_this_thread() {
  if (std::exchange(thread_, std::this_thread::get_id()) != std::this_thread::get_id()) restart_parked();
}

void FiberPool::grow() {
  constexpr std::size_t kStacksPerSlab = 256;
  // Staggered tops keep the stacks out of each other's sets in the cache and the TLB.
  constexpr std::size_t kStagger = 4096 + 3 * 64;
  constexpr std::size_t kPitch = Fiber::kStackSize + kStagger;
  const std::size_t index = stack_.size() % kStacksPerSlab;
  stack_.emplace_back();
  if (index == 0) slab_ = reserve_pages(kStacksPerSlab * kPitch);
  restart({nullptr, reinterpret_cast<std::uintptr_t>(slab_ + index * kPitch)});
}

}  // namespace warpcheck::sim
