#include "sim/checks/snapshot.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "sim/engine/running.hpp"

namespace warpcheck::sim {
namespace {

/// The flags of all the words of a group.
WordState flags_of(Offset group) {
  WordState flags = 0;
  for (const WordState state : std::span(state_entry(group), kGroupSize / kWordSize)) flags |= state;
  return flags;
}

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
  if ((flags & kStrong) != 0) std::memcpy(saved.controls.data(), control_entry(group), sizeof saved.controls);
  if ((flags & kSplit) != 0) saved.byte_cells = std::make_unique<Planes<kGroupSize>>();
  for (const Plane plane : kPlanes) {
    if (!may_be_in_use(plane, flags)) continue;
    const auto index = static_cast<std::size_t>(plane);
    std::copy_n(plane_entry(plane, word_cell(group)), kWords, saved.word_cells.at(index).begin());
    if (saved.byte_cells) {
      std::copy_n(plane_entry(plane, byte_cell(group)), kGroupSize, saved.byte_cells->at(index).begin());
    }
  }
}

// The few blocks of a trial come from both ends of the grid. A buffer that they range over is likely to be used whole.
void Snapshot::note_spread(Offset touched) {
  constexpr Offset kRegion = Offset{1} << 20U;
  constexpr std::uint64_t kMostBytesPerThread = 1024;
  if (!regions_.insert(touched / kRegion).second) return;
  const Allocation* buffer = allocations().holding(touched, 1);
  if (buffer == nullptr || buffer->size / kMostBytesPerThread > threads_) return;
  std::optional<Offset>& first = first_touched_.try_emplace(buffer->offset, touched).first->second;
  if (!first || std::max(touched, *first) - std::min(touched, *first) < buffer->size / 8) return;
  const OutsideKernel mapping;
  expect_use_like(*std::exchange(first, std::nullopt), *buffer, cores_);
}

Snapshot::~Snapshot() {
  static constexpr Planes<kGroupSize> kUnused{};
  static const Shadow blank{};
  for (const auto& [group, contents] : groups_) {
    const WordState flags = flags_of(group);
    restore(address_of(group), contents.data);
    restore(state_entry(group), contents.states);
    const Shadow& saved = contents.shadow ? *contents.shadow : blank;
    if ((flags & kStrong) != 0) restore(control_entry(group), saved.controls);
    for (const Plane plane : kPlanes) {
      if (!may_be_in_use(plane, flags)) continue;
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
