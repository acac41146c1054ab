#include "sim/memory/allocations.hpp"

#include <algorithm>
#include <mutex>

#include "sim/platform/virtual_memory.hpp"

namespace warpcheck::sim {
namespace {

Offset least_gap(std::size_t size) { return std::clamp<Offset>(size, Offset{1} << 17U, Offset{1} << 30U); }

Offset end_with_gap(const Allocation& allocation) {
  return allocation.offset + allocation.size + least_gap(allocation.size);
}

/// An overrun by a whole grid's worth of elements must not reach the next buffer, as long as there is room to spare.
Offset spare_gap(std::size_t allocations) {
  return allocations < 512 ? Offset{1} << 27U : allocations < 8192 ? Offset{1} << 22U : 0;
}

}  // namespace

std::optional<Offset> Allocations::find_room(Offset from, std::size_t size) {
  const Offset gap = least_gap(size);
  const Offset alignment = size >= kHugePage ? kHugePage : Offset{1} << 14U;
  Offset start = round_up(from + gap, alignment);
  auto next = by_offset_.lower_bound(from);
  if (next != by_offset_.begin()) {
    if (const Allocation& below = std::prev(next)->second; end_with_gap(below) > from) --next;
  }
  while (next != by_offset_.end() && next->first < start + size + gap) {
    if (next->second.freed_at) {
      next = by_offset_.erase(next);
    } else {
      start = round_up(end_with_gap(next->second) + gap, alignment);
      ++next;
    }
  }
  if (start + size + gap > kArenaSize) return std::nullopt;
  return start;
}

const Allocation* Allocations::allocate(std::size_t size, MemoryKind kind, const CallStack& where, const char* name) {
  if (size >= kArenaSize) return nullptr;
  const std::scoped_lock lock(mutex_);
  std::optional<Offset> start = find_room(cursor_ + spare_gap(by_offset_.size()), size);
  if (!start) start = find_room(kGlobalStart, size);
  if (!start) return nullptr;
  const bool is_buffer = name == nullptr && kind != MemoryKind::device_heap && size > 0;
  const Allocation& made =
      by_offset_[*start] = {*start, size, kind, name, where, std::nullopt, is_buffer ? ++buffers_ : 0};
  cursor_ = end_with_gap(made);
  if (!made.host_may_access()) device_bytes_ += size;
  return &made;
}

void Allocations::mark_freed(const Allocation& allocation, const CallStack& where) {
  const std::scoped_lock lock(mutex_);
  by_offset_.at(allocation.offset).freed_at = where;
  if (!allocation.host_may_access()) device_bytes_ -= allocation.size;
}

const Allocation* Allocations::nearest(Offset offset) const {
  const std::shared_lock lock(mutex_);
  const auto above = by_offset_.upper_bound(offset);
  if (above == by_offset_.begin()) return above == by_offset_.end() ? nullptr : &above->second;
  const Allocation& below = std::prev(above)->second;
  const Offset end = below.offset + below.size;
  const bool below_is_closer = above == by_offset_.end() || offset < end || offset - end <= above->first - offset;
  return below_is_closer ? &below : &above->second;
}

const Allocation* Allocations::holding(Offset offset, std::size_t size) const {
  const Allocation* found = nearest(offset);
  return found != nullptr && !found->freed_at && found->holds(offset, size) ? found : nullptr;
}

std::vector<const Allocation*> Allocations::live() const {
  const std::shared_lock lock(mutex_);
  std::vector<const Allocation*> all;
  for (const auto& [offset, allocation] : by_offset_) {
    if (!allocation.freed_at) all.push_back(&allocation);
  }
  return all;
}

Allocations& allocations() {
  // Never destroyed: the program's own static destructors may still free memory.
  static auto* const instance = new Allocations;
  return *instance;
}

}  // namespace warpcheck::sim
