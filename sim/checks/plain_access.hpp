// The quick paths of plain accesses. The hooks skip an access whose cell already holds an equivalent record; these
// take those that meet only ordered records, without a lock; plain_access.cpp takes the rest.
//
// Each side stores its own record and then loads the other's, so of two racing accesses at least one sees the other.
#pragma once

#include <algorithm>

#include "sim/checks/block_checks.hpp"

namespace warpcheck::sim {

template <Space S>
bool replace(Plane plane, Cell cell, Record expected, Record desired) {
  if constexpr (S == Space::global) return record_at(plane, cell).compare_exchange_strong(expected, desired);
  *plane_entry(plane, cell) = desired;
  return true;
}

template <Space S>
[[gnu::always_inline]] inline bool BlockChecks::record_read(Cell cell, Record found, Pc pc, Access access,
                                                            Record mark) {
  const auto mine = [&] { return with_site(order_.stamp(S), sites.intern(pc, access)); };
  if (order_.is_settled(S, found)) return replace<S>(Plane::reads, cell, found, mine() | mark);
  if (found == kSplitRecord) return false;
  if (stands_for_running_thread(S, found)) return true;
  // Whether both readers must be kept depends on what their threads go on to do, so the decision waits.
  if (!is_marked(found) && !replace<S>(Plane::reads, cell, found, found | kMarkBit)) return false;
  defer_read(S, cell, mine());
  return true;
}

template <Space S>
[[gnu::always_inline]] inline bool BlockChecks::quick_read(Cell cell, WordState state, bool filled, Pc pc,
                                                           Access access) {
  const Record write = (state & kWritten) != 0 ? record_at(Plane::writes, cell).load() : 0;
  if (!order_.is_settled(S, write)) {
    if (((write ^ order_.stamp(S)) & kSameEpochMask) == 0) return true;
    if (is_marked(write) || !order_.has_acquired_as_block() || !order_.precedes_block(order_.epoch_of(S, write)))
      return false;
  }
  const Record strong_write = (state & kStrong) != 0 ? record_at(Plane::strong_writes, cell).load() : 0;
  if (!order_.is_settled(S, strong_write)) return false;
  if (!filled && std::max(write, strong_write) < order_.first_record(S)) return false;
  if (!record_read<S>(cell, record_at(Plane::reads, cell).load(), pc, access, 0)) return false;
  if constexpr (S == Space::shared) return true;
  return state_at(offset_of_cell(cell)) == state &&
         ((state & kWritten) == 0 || record_at(Plane::writes, cell).load() == write) &&
         ((state & kStrong) == 0 || record_at(Plane::strong_writes, cell).load() == strong_write);
}

template <Space S>
[[gnu::always_inline]] inline bool BlockChecks::quick_write(Cell cell, WordState state, Pc pc, Access access) {
  if ((state & kWritten) == 0) return false;
  const Record stamp = order_.stamp(S);
  const auto is_own = [&](Record record) { return ((record ^ stamp) & kSameEpochMask) == 0; };
  const auto only_ordered_strong_accesses = [&] {
    const Offset offset = offset_of_cell(cell);
    return (state_at(offset) & kStrong) == 0 || (order_.is_settled(S, record_at(Plane::strong_reads, cell).load()) &&
                                                 order_.is_settled(S, record_at(Plane::strong_writes, cell).load()) &&
                                                 (control_at(offset).load() & kPublished) == 0);
  };
  const Record write = record_at(Plane::writes, cell).load();
  if (!order_.is_settled(S, write) && !is_own(write)) return false;
  if (!replace<S>(Plane::writes, cell, write, with_site(stamp, sites.intern(pc, access)))) return false;
  const Record read = record_at(Plane::reads, cell).load();
  if (!order_.is_settled(S, read)) {
    if (!is_own(read)) return false;
    // This may drop the mark of another block's read, but that read will see the write.
    record_at(Plane::reads, cell).store(0, std::memory_order_relaxed);
  }
  return only_ordered_strong_accesses();
}

/// For a range within one word.
template <Space S, bool Writes>
[[gnu::always_inline]] inline bool BlockChecks::quick_word(Offset offset, std::size_t size, Pc pc, Access access) {
  if (S == Space::shared && offset - slot_ >= kSlotSize) return false;
  const WordState state = state_at(offset);
  const auto quick = [&](Cell cell, bool filled) __attribute__((always_inline)) {
    return Writes ? quick_write<S>(cell, state, pc, access) : quick_read<S>(cell, state, filled, pc, access);
  };
  if (size == kWordSize && (state & kRagged) == kWhole) return quick(word_cell(offset), (state & kFilled) != 0);
  if ((state & kRagged) != kSplit) return false;
  for (Offset byte = offset; byte < offset + size; ++byte) {
    if (!quick(byte_cell(byte), (state >> byte % kWordSize & 1U) != 0)) return false;
  }
  return true;
}

// A write by a block that ended without releasing races with all that follows it in the launch, so it can stand for
// every later access to its word.
[[gnu::always_inline]] inline bool BlockChecks::repeats_known_race(Offset offset, Pc pc, Access access) {
  constexpr std::uint64_t kWellKnown = 1024;
  if (tallies_.empty() || (state_at(offset) & (kRagged | kWritten)) != (kWhole | kWritten)) return false;
  const Record write = record_at(Plane::writes, word_cell(offset)).load(std::memory_order_relaxed);
  if (is_set(write) || !order_.is_dead_end_in_task(write)) return false;
  const auto [low, high] = std::minmax({site_of(write), sites.intern(pc, access)});
  Tally* tally = find_tally({finding_kind::data_race, severity::error, low, high, scope::device});
  if (tally == nullptr || tally->fault->count.load(std::memory_order_relaxed) < kWellKnown) return false;
  ++tally->count;
  known_races_.at(access.writes() ? 1 : 0) = {pc, write & KnownRace::kMask,
                                              static_cast<std::size_t>(tally - tallies_.data())};
  return true;
}

template <Space S, std::size_t Size, bool Writes>
[[gnu::always_inline]] inline void BlockChecks::plain_scalar(Offset offset, Pc pc) {
  constexpr Access kAccess(Strength::plain, Writes ? abi::operation::store : abi::operation::load, Size);
  constexpr std::size_t kPiece = std::min(Size, kWordSize);
  if (S == Space::global && (Size == 4 || Size == 8) && repeats_known_race(offset, pc, kAccess)) return;
  for (Offset piece = offset; piece < offset + Size; piece += kPiece) {
    if (!quick_word<S, Writes>(piece, kPiece, pc, kAccess)) [[unlikely]] {
      plain(offset, Size, pc, kAccess);
      return;
    }
  }
}

}  // namespace warpcheck::sim
