#include "sim/engine/fiber.hpp"

#include "sim/platform/virtual_memory.hpp"

namespace warpcheck::sim {

void FiberPool::grow() {
  constexpr std::size_t kStacksPerSlab = 256;
  // Staggered tops keep the stacks out of each other's sets in the cache and the TLB.
  constexpr std::size_t kStagger = 4096 + 3 * 64;
  constexpr std::size_t kPitch = Fiber::kStackSize + kStagger;
  const std::size_t index = all_.size() % kStacksPerSlab;
  if (index == 0) slab_ = reserve_pages(kStacksPerSlab * kPitch);
  const auto low = reinterpret_cast<std::uintptr_t>(slab_ + index * kPitch);
  restart(&all_.emplace_back(Fiber{nullptr, low, low + Fiber::kStackSize}));
}

void FiberPool::restart(Fiber* fiber) {
  fiber->context = make_context(fiber->stack_top, entry_);
  idle_.push_back(fiber);
}

}  // namespace warpcheck::sim
