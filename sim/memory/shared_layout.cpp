#include "sim/memory/shared_layout.hpp"

#include <algorithm>

namespace warpcheck::sim {

std::optional<Offset> SharedLayout::add(const abi::shared_variable* key, const char* name, Pc declared_at) {
  const std::scoped_lock lock(mutex_);
  const auto placed = std::ranges::find(placements_, key, &Placement::variable);
  if (placed != placements_.end()) return placed->extent.offset;

  // The odd group staggers the variables over the cache's sets.
  constexpr std::size_t kWidelySpaced = 12;
  const Offset gap = (placements_.size() < kWidelySpaced ? 256 * kGroupSize : 16 * kGroupSize) + 5 * kGroupSize;
  const Offset end = placements_.empty() ? 0 : placements_.back().extent.offset + placements_.back().extent.size;
  const Offset start = round_up(end, kGroupSize) + gap;
  const std::size_t size = key == nullptr ? dynamic_bytes_ : key->size;
  if (placements_.size() == kMaxVariables || start + size + gap > kSlotSize) return std::nullopt;

  placements_.reserve(kMaxVariables);
  placements_.push_back({key, {start, size, MemoryKind::shared, name, {declared_at}, std::nullopt}});
  if (key != nullptr) static_bytes_ += size;
  count_.store(placements_.size(), std::memory_order_release);
  return start;
}

const Allocation* SharedLayout::nearest(Offset within_slot) const {
  const std::span<const Placement> placed = placements();
  const auto closest = std::ranges::min_element(placed, {}, [&](const Placement& candidate) {
    const Allocation& extent = candidate.extent;
    if (within_slot < extent.offset) return extent.offset - within_slot;
    return within_slot - std::min(within_slot, extent.offset + extent.size);
  });
  return closest == placed.end() ? nullptr : &closest->extent;
}

}  // namespace warpcheck::sim
