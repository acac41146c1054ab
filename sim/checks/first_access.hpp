// The quickest path of plain accesses: the first to a cell in its launch or, in shared memory, in its phase. Most of a
// kernel's accesses that the hooks cannot dismiss are such, so each instruction here counts.
#pragma once

#include <tuple>

#include "sim/checks/block_checks.hpp"

namespace warpcheck::sim {

/// The one, two or four cells of an access within one stretch. It is aligned to its size, or to two words.
template <std::size_t Size>
class Cells {
 public:
  static constexpr WordState kGrain = Size < kWordSize ? kSplit : kWhole;
  static constexpr std::size_t kCount = Size < kWordSize ? Size : Size / kWordSize;
  struct Records {
    std::array<Record, kCount> each;
    [[nodiscard]] Record newest() const {
      return fold([](Record left, Record right) { return std::max(left, right); });
    }
    [[nodiscard]] Record oldest() const {
      return fold([](Record left, Record right) { return std::min(left, right); });
    }
    /// The bits in which any of them differs from `other`.
    [[nodiscard]] Record differences(Record other) const {
      return std::apply([=](auto... record) { return ((record ^ other) | ...); }, each);
    }

   private:
    template <class Combine>
    [[nodiscard]] Record fold(Combine combine) const {
      return std::apply([&](Record all, auto... rest) { return ((all = combine(all, rest)), ..., all); }, each);
    }
  };

  explicit Cells(Offset offset) : address_(kArenaBase + offset) {}

  /// 0 if its words differ.
  [[nodiscard]] WordState state() const {
    if constexpr (Size <= kWordSize) return state_at(address_ - kArenaBase);
    const auto* pairs = reinterpret_cast<const std::uint16_t*>(state_entry(address_ - kArenaBase));
    const std::uint16_t pair = __atomic_load_n(pairs, __ATOMIC_SEQ_CST);
    const auto first = static_cast<WordState>(pair);
    return pair >> 8U == first && (kCount == 2 || __atomic_load_n(pairs + 1, __ATOMIC_SEQ_CST) == pair) ? first : 0;
  }
  [[nodiscard]] Records load(Plane plane) const {
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      return Records{{__atomic_load_n(entry(plane) + Index, __ATOMIC_SEQ_CST)...}};
    }(std::make_index_sequence<kCount>());
  }
  void store(Plane plane, Record record) const {
#pragma GCC unroll 4
    for (std::size_t cell = 0; cell < kCount; ++cell) __atomic_store_n(entry(plane) + cell, record, __ATOMIC_RELAXED);
  }
  void prefetch_for_write() const {
    __builtin_prefetch(reinterpret_cast<void*>(address_), 1);
    __builtin_prefetch(entry(Plane::writes), 1);
  }
  /// Threads mostly take an array in order, but between their checks the processor does not fetch far enough ahead.
  template <bool ToWrite>
  void prefetch_ahead(Plane plane) const {
    __builtin_prefetch(entry(plane) + kCellsAhead, ToWrite ? 1 : 0);
  }
  /// If it fails, it may have replaced some.
  template <Company With>
  [[nodiscard]] bool replace(Plane plane, const Records& found, Record record) const {
    if constexpr (With == Company::none) {
      store(plane, record);
      return true;
    } else if constexpr (kCount == 1) {
      return __sync_bool_compare_and_swap(entry(plane), found.each[0], record);
    } else {
      using Pair = __uint128_t;
      const auto replace_pair = [&](std::size_t low) {
        return __sync_bool_compare_and_swap(reinterpret_cast<Pair*>(entry(plane) + low),
                                            Pair{found.each[low + 1]} << 64U | found.each[low],
                                            Pair{record} << 64U | record);
      };
      return replace_pair(0) && (kCount == 2 || replace_pair(kCount - 2));
    }
  }

 private:
  static constexpr std::size_t kCellsAhead = Size > kWordSize ? 256 : 128;

  [[nodiscard]] Record* entry(Plane plane) const {
    // An aligned address scales with no shift.
    constexpr std::size_t kScale = sizeof(Record) / (Size < kWordSize ? 1 : kWordSize);
    const auto first = reinterpret_cast<std::uintptr_t>(plane_entry(plane, Size < kWordSize ? byte_cell(0) : 0));
    std::uintptr_t bias = first - kArenaBase * kScale;
    // Or GCC adds before it scales, in one instruction more.
    asm("" : "+r"(bias));
    return reinterpret_cast<Record*>(address_ * kScale + bias);
  }

  /// The hooks have this at hand, and not the offset.
  std::uintptr_t address_;
};

template <Space S, Company With, std::size_t Size>
[[gnu::always_inline]] inline bool BlockChecks::first_read(Offset offset, Record mine) {
  const Cells<Size> cells(offset);
  const WordState state = cells.state();
  const auto record_read = [&]() __attribute__((always_inline)) {
    const auto reads = cells.load(Plane::reads);
    if (order_.is_stale(S, reads.newest())) [[likely]] {
      if (S == Space::global) cells.template prefetch_ahead<true>(Plane::reads);
      return cells.template replace<With>(Plane::reads, reads, mine);
    }
    const Record read = reads.each[0];
    return S == Space::global && reads.differences(read) == 0 && !is_set(read) && order_.is_dead_end_in_task(read);
  };
  constexpr WordState kInput = Cells<Size>::kGrain | kFilled;
  if (S == Space::global && state == kInput) return record_read() && (With == Company::none || cells.state() == kInput);

  if ((state & ~kFilled) != (Cells<Size>::kGrain | kWritten)) [[unlikely]]
    return false;
  if (S == Space::global) cells.template prefetch_ahead<false>(Plane::writes);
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
  constexpr Offset kLookAhead = 24 * Size;
  const auto is_ready = [&]() __attribute__((always_inline)) {
    return (cells.state() & ~kFilled) == (Cells<Size>::kGrain | kWritten);
  };
  if (!is_ready()) [[unlikely]]
    return false;
  // A locked instruction waits for its own line and for the last store's, with nothing else to do meanwhile.
  if (With == Company::others) Cells<Size>(offset + kLookAhead).prefetch_for_write();
  if (S == Space::global) {
    cells.template prefetch_ahead<true>(Plane::writes);
    cells.template prefetch_ahead<false>(Plane::reads);
  }
  const auto writes = cells.load(Plane::writes);
  if (!order_.is_stale(S, writes.newest()) || !cells.template replace<With>(Plane::writes, writes, mine)) [[unlikely]]
    return false;
  if (const auto reads = cells.load(Plane::reads); !order_.is_stale(S, reads.newest())) {
    if ((reads.differences(mine) & kSameEpochMask) != 0) return false;
    // This may drop the mark of another block's read, but that read will see the write.
    cells.store(Plane::reads, 0);
  }
  return With == Company::none || is_ready();
}

[[gnu::always_inline]] inline bool BlockChecks::repeats_last_race(Offset offset, Pc pc, bool writes) {
  const KnownRace& known = known_races_[writes ? 1 : 0];
  if (pc != known.pc) [[likely]]
    return false;
  if ((record_at(Plane::writes, word_cell(offset)).load() & KnownRace::kMask) != known.write) return false;
  ++tallies_[known.tally].count;
  return true;
}

template <Space S, Company With, std::size_t Size, bool Writes>
[[gnu::always_inline]] inline bool BlockChecks::first_access(Offset offset, Record mine) {
  return Writes ? first_write<S, With, Size>(offset, mine) : first_read<S, With, Size>(offset, mine);
}

template <Space S, Company With, std::size_t Size, bool Writes>
[[gnu::always_inline]] inline bool BlockChecks::first_scalar(Offset offset, Pc pc) {
  const std::uint64_t site =
      sites.recall(pc, Access(Strength::plain, Writes ? abi::operation::store : abi::operation::load, Size));
  if (site >= Sites::kCapacity || !is_in_one_stretch<S>(offset, Size > 2 * kWordSize ? Size : 1)) [[unlikely]]
    return false;
  if (S == Space::global && !Writes && Size >= kWordSize)
    foresight_.after_read<Size>(offset, static_cast<SiteId>(site));
  return first_access<S, With, Size, Writes>(offset, warpcheck_running.stamp[S] | site << kSiteShift);
}

template <Space S, Company With, bool Writes>
[[gnu::always_inline]] inline bool BlockChecks::first_range(Offset offset, std::size_t size, Pc pc) {
  constexpr std::size_t kFour = 4 * kWordSize;
  const std::uint64_t site = sites.recall(
      pc, Access(Strength::plain, Writes ? abi::operation::store : abi::operation::load, Access::kAggregate));
  if (site >= Sites::kCapacity || !is_in_one_stretch<S>(offset, size)) [[unlikely]]
    return false;
  const Record mine = warpcheck_running.stamp[S] | site << kSiteShift;
  const Offset end = offset + size;
  if (is_aligned(offset, 2 * kWordSize)) {
    for (; offset + kFour <= end; offset += kFour) {
      if (!first_access<S, With, kFour, Writes>(offset, mine)) return false;
    }
  }
  for (; offset < end; offset += kWordSize) {
    if (!first_access<S, With, kWordSize, Writes>(offset, mine)) return false;
  }
  return true;
}

}  // namespace warpcheck::sim
