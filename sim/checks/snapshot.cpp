#include "sim/checks/snapshot.hpp"
#include "sim/engine/running.hpp"

#include <algorithm>
#include <cstring>
#include <span>

namespace warpcheck::sim {
namespace {

/// The flags of all the words of a group.
WordState flags_of(Offset group) {
  WordState flags = 0;
  for (const WordState state : std::span(state_entry(group), kGroupSize / kWordSize)) flags |= state;
  return flags;
}

/// Leaving unused planes alone leaves their pages unmapped.
bool in_use(Plane plane, WordState flags) {
  if (plane == Plane::reads) return (flags & kRagged) != 0;
  return (flags & (plane == Plane::writes ? kWritten | kSplit : kStrong)) != 0;
}

void* controls_of(Offset group) { return reinterpret_cast<Control*>(kControlsBase) + word_cell(group); }

template <class Array>
void restore(void* place, const Array& saved) {
  if (std::memcmp(place, saved.data(), sizeof saved) != 0) std::memcpy(place, saved.data(), sizeof saved);
}

}  // namespace

void Snapshot::save_group(Offset group, Offset touched) {
  const auto [entry, is_new] = groups_.try_emplace(group);
  if (!is_new) return;
  if (cores_ > 1) note_spread(touched);
  const WordState flags = flags_of(group);
  std::memcpy(entry->second.data.data(), address_of(group), kGroupSize);
  std::memcpy(entry->second.states.data(), state_entry(group), kWords);
  const auto is_blank = [&] {
    return std::ranges::all_of(std::span(plane_entry(Plane::reads, word_cell(group)), kWords),
                               [](Record record) { return record == 0; });
  };
  if ((flags & (kSplit | kWritten | kStrong)) == 0 && ((flags & kWhole) == 0 || is_blank())) return;
  Shadow& saved = *(entry->second.shadow = std::make_unique<Shadow>());
  if ((flags & kStrong) != 0) std::memcpy(saved.controls.data(), controls_of(group), sizeof saved.controls);
  if ((flags & kSplit) != 0) saved.byte_cells = std::make_unique<Planes<kGroupSize>>();
  for (const Plane plane : kPlanes) {
    if (!in_use(plane, flags)) continue;
    const auto index = static_cast<std::size_t>(plane);
    std::copy_n(plane_entry(plane, word_cell(group)), kWords, saved.word_cells.at(index).begin());
    if (saved.byte_cells) {
      std::copy_n(plane_entry(plane, byte_cell(group)), kGroupSize, saved.byte_cells->at(index).begin());
    }
  }
}

// If a few blocks range over a whole buffer, this one thread would have to map its whole shadow, a page at a time.
void Snapshot::note_spread(Offset touched) {
  constexpr Offset kRegion = Offset{1} << 20U;
  constexpr std::size_t kWidelySpread = 6;
  if (!regions_.insert(touched / kRegion).second) return;
  const Allocation* buffer = allocations().holding(touched, 1);
  if (buffer == nullptr) return;
  auto& [regions, first] = spread_.try_emplace(buffer->offset, 0, touched).first->second;
  if (++regions != kWidelySpread) return;
  const OutsideKernel mapping;
  const WordState flags = state_at(first);
  for (const Plane plane : kPlanes) {
    const bool is_touched = (flags & kWhole) != 0 && in_use(plane, flags) && *plane_entry(plane, word_cell(first)) != 0;
    if (is_touched) map_in_parallel(plane, *buffer, cores_);
  }
}

Snapshot::~Snapshot() {
  static constexpr Planes<kGroupSize> kUnused{};
  static const Shadow blank{};
  for (const auto& [group, contents] : groups_) {
    const WordState flags = flags_of(group);
    restore(address_of(group), contents.data);
    restore(state_entry(group), contents.states);
    const Shadow& saved = contents.shadow ? *contents.shadow : blank;
    if ((flags & kStrong) != 0) restore(controls_of(group), saved.controls);
    for (const Plane plane : kPlanes) {
      if (!in_use(plane, flags)) continue;
      const auto index = static_cast<std::size_t>(plane);
      restore(plane_entry(plane, word_cell(group)), saved.word_cells.at(index));
      if ((flags & kSplit) != 0) {
        restore(plane_entry(plane, byte_cell(group)), (saved.byte_cells ? *saved.byte_cells : kUnused).at(index));
      }
    }
  }
}

void Snapshot::overwrite(Offset offset, std::size_t size, std::byte value) {
  std::fill_n(address_of(offset), size, value);
  if (space_of(offset) == Space::shared) return;
  for (Offset byte = offset; byte < offset + size; ++byte) overwritten_.insert(byte);
}

std::uint64_t Snapshot::digest_of_changes() const {
  std::uint64_t digest = 0;
  for (const auto& [group, saved] : groups_) {
    for (Offset byte = group; byte < group + kGroupSize; ++byte) {
      const std::byte now = *address_of(byte);
      const bool counts = overwritten_.contains(byte) ? is_initialized(byte, 1) : now != saved.data.at(byte - group);
      if (counts) digest += digest_of_byte(byte, now);
    }
  }
  return digest;
}

}  // namespace warpcheck::sim
