// The quickest path of plain accesses: the first to a cell in its launch or, in shared memory, in its phase. Most of a
// kernel's accesses that the hooks cannot dismiss are such, so each instruction here counts.
#pragma once

#include "sim/checks/block_checks.hpp"

namespace warpcheck::sim {

/// The one or two cells of an aligned access.
template <std::size_t Size>
class Cells {
 public:
  static constexpr WordState kGrain = Size < kWordSize ? kSplit : kWhole;
  static constexpr bool kIsPair = Size == 2 || Size == 2 * kWordSize;
  struct Records {
    Record low, high;
    [[nodiscard]] Record newest() const { return std::max(low, high); }
    [[nodiscard]] Record oldest() const { return std::min(low, high); }
  };

  explicit Cells(Offset offset) : offset_(offset) {}

  /// 0 if two words differ.
  [[nodiscard]] WordState state() const {
    const WordState first = state_at(offset_);
    return Size <= kWordSize || state_at(offset_ + kWordSize) == first ? first : 0;
  }
  [[nodiscard]] Records load(Plane plane) const {
    const Record low = __atomic_load_n(entry(plane), __ATOMIC_SEQ_CST);
    return {low, kIsPair ? __atomic_load_n(entry(plane) + 1, __ATOMIC_SEQ_CST) : low};
  }
  void store(Plane plane, Record record) const {
    __atomic_store_n(entry(plane), record, __ATOMIC_RELAXED);
    if (kIsPair) __atomic_store_n(entry(plane) + 1, record, __ATOMIC_RELAXED);
  }
  template <Company With>
  [[nodiscard]] bool replace(Plane plane, Records found, Record record) const {
    if constexpr (With == Company::none) {
      store(plane, record);
      return true;
    } else if constexpr (kIsPair) {
      using Pair = __uint128_t;
      return __sync_bool_compare_and_swap(reinterpret_cast<Pair*>(entry(plane)), Pair{found.high} << 64U | found.low,
                                          Pair{record} << 64U | record);
    } else {
      return __sync_bool_compare_and_swap(entry(plane), found.low, record);
    }
  }

 private:
  [[nodiscard]] Record* entry(Plane plane) const {
    // An aligned offset scales with no shift.
    if (Size < kWordSize) return plane_entry(plane, byte_cell(0)) + offset_;
    return reinterpret_cast<Record*>(reinterpret_cast<std::uintptr_t>(plane_entry(plane, 0)) +
                                     offset_ * (sizeof(Record) / kWordSize));
  }

  Offset offset_;
};

template <Space S, Company With, std::size_t Size>
[[gnu::always_inline]] inline bool BlockChecks::first_read(Offset offset, Record mine) {
  const Cells<Size> cells(offset);
  const WordState state = cells.state();
  const auto record_read = [&]() __attribute__((always_inline)) {
    const auto reads = cells.load(Plane::reads);
    if (order_.is_stale(S, reads.newest())) [[likely]]
      return cells.template replace<With>(Plane::reads, reads, mine);
    return S == Space::global && reads.low == reads.high && !is_set(reads.low) && order_.is_dead_end_in_task(reads.low);
  };
  constexpr WordState kInput = Cells<Size>::kGrain | kFilled;
  if (S == Space::global && state == kInput) return record_read() && (With == Company::none || cells.state() == kInput);

  if ((state & ~kFilled) != (Cells<Size>::kGrain | kWritten)) [[unlikely]]
    return false;
  const auto writes = cells.load(Plane::writes);
  if (!order_.is_stale(S, writes.newest()) ||
      (writes.oldest() < order_.first_record(S) && (state & kFilled) != kFilled)) [[unlikely]]
    return false;
  return record_read() &&
         (With == Company::none || (cells.state() == state && order_.is_stale(S, cells.load(Plane::writes).newest())));
}

template <Space S, Company With, std::size_t Size>
[[gnu::always_inline]] inline bool BlockChecks::first_write(Offset offset, Record mine) {
  const Cells<Size> cells(offset);
  const auto is_ready = [&]() __attribute__((always_inline)) {
    return (cells.state() & ~kFilled) == (Cells<Size>::kGrain | kWritten);
  };
  if (!is_ready()) [[unlikely]]
    return false;
  const auto writes = cells.load(Plane::writes);
  if (!order_.is_stale(S, writes.newest()) || !cells.template replace<With>(Plane::writes, writes, mine)) [[unlikely]]
    return false;
  if (const auto reads = cells.load(Plane::reads); !order_.is_stale(S, reads.newest())) {
    if ((((reads.low ^ mine) | (reads.high ^ mine)) & kSameEpochMask) != 0) return false;
    // This may drop the mark of another block's read, but that read will see the write.
    cells.store(Plane::reads, 0);
  }
  return With == Company::none || is_ready();
}

// A thread of a grid-stride loop takes steps that are too long for the processor to foresee.
[[gnu::always_inline]] inline void BlockChecks::foresee_stride(Offset offset, SiteId site) {
  constexpr Offset kLongStep = 1024;
  Stride& stride = strides_[site % strides_.size()];
  const Offset step = offset - std::exchange(stride.offset, offset);
  if (step < kLongStep || step != std::exchange(stride.step, step)) [[likely]]
    return;
  const Offset ahead = offset + 6 * step;
  __builtin_prefetch(address_of(ahead));
  __builtin_prefetch(plane_entry(Plane::reads, word_cell(ahead)), 1);
  __builtin_prefetch(state_entry(ahead));
}

template <Space S, Company With, std::size_t Size, bool Writes>
[[gnu::always_inline]] inline bool BlockChecks::first_scalar(Offset offset, Pc pc) {
  constexpr std::size_t kPiece = std::min(Size, 2 * kWordSize);
  const SiteId site =
      sites.recall(pc, Access(Strength::plain, Writes ? abi::operation::store : abi::operation::load, Size));
  if (site == 0 || (S == Space::shared && offset - slot_ >= kSlotSize)) [[unlikely]]
    return false;
  if (S == Space::global && !Writes && Size >= kWordSize) foresee_stride(offset, site);
  const Record mine = with_site(warpcheck_running.stamp[S], site);
  const auto check = [&](Offset piece) __attribute__((always_inline)) {
    return Writes ? first_write<S, With, kPiece>(piece, mine) : first_read<S, With, kPiece>(piece, mine);
  };
  return check(offset) && (Size == kPiece || ((offset + kPiece) % kStretch != 0 && check(offset + kPiece)));
}

}  // namespace warpcheck::sim
