#pragma once

#include <atomic>

#include "sim/checks/planes.hpp"
#include "sim/checks/record.hpp"
#include "sim/memory/allocations.hpp"
#include "sim/platform/spin.hpp"

namespace warpcheck::sim {

inline std::atomic_ref<Record> record_at(Plane plane, Cell cell) { return std::atomic_ref(*plane_entry(plane, cell)); }

/// One byte per word. Zero means that no kernel has come near it, and that its bounds must be looked up.
using WordState = std::uint8_t;
inline constexpr WordState kFilled = 0x0f;   ///< one bit for each byte that the host has written
inline constexpr WordState kWhole = 0x10;    ///< in bounds, and shadowed by its word cell
inline constexpr WordState kSplit = 0x20;    ///< in bounds, and shadowed by its byte cells
inline constexpr WordState kWritten = 0x40;  ///< the plane of plain writes may hold something
inline constexpr WordState kStrong = 0x80;   ///< the strong planes and the control word may hold something
/// The last word of an allocation that ends inside it. It uses byte cells, and no quick path accepts it.
inline constexpr WordState kRagged = kWhole | kSplit;

inline WordState* state_entry(Offset offset) { return reinterpret_cast<WordState*>(kStatesBase) + word_cell(offset); }
inline WordState state_at(Offset offset) { return __atomic_load_n(state_entry(offset), __ATOMIC_SEQ_CST); }

/// Leaving unused planes alone leaves their pages unmapped.
constexpr bool may_be_in_use(Plane plane, WordState flags) {
  if (plane == Plane::reads) return (flags & kRagged) != 0;
  return (flags & (plane == Plane::writes ? kWritten | kSplit : kStrong)) != 0;
}

/// One per word: [ count of strong writes: 30 ][ has a publication ][ locked ].
using Control = std::uint32_t;
inline constexpr Control kLocked = 1;
inline constexpr Control kPublished = 2;
inline constexpr Control kVersionStep = 4;

inline Control* control_entry(Offset offset) { return reinterpret_cast<Control*>(kControlsBase) + word_cell(offset); }
inline std::atomic_ref<Control> control_at(Offset offset) { return std::atomic_ref(*control_entry(offset)); }

inline Control version_at(Offset offset) { return control_at(offset).load(std::memory_order_relaxed) / kVersionStep; }

/// A slow path would otherwise wait for each of these in turn, if another core had the word last.
inline void prefetch_for_update(Offset offset, Plane plane) {
  __builtin_prefetch(control_entry(offset), 1);
  __builtin_prefetch(plane_entry(plane, word_cell(offset)), 1);
  __builtin_prefetch(address_of(offset), 1);
}

/// Excludes other workers' atomics and slow paths from a few words of global memory. Shared memory needs no lock.
class WordLock {
 public:
  WordLock() = default;
  WordLock(Offset offset, std::size_t size) {
    if (space_of(offset) == Space::shared) return;
    begin_ = offset / kWordSize * kWordSize;
    end_ = offset + size;
    for (Offset word = begin_; word < end_; word += kWordSize) {
      if (!try_lock(word)) [[unlikely]]
        wait_for(word);
    }
  }
  WordLock(const WordLock&) = delete;
  WordLock& operator=(const WordLock&) = delete;
  ~WordLock() {
    for (Offset word = begin_; word < end_; word += kWordSize) {
      control_at(word).store(control_at(word).load(std::memory_order_relaxed) & ~kLocked, std::memory_order_release);
    }
  }

 private:
  static bool try_lock(Offset word) { return (control_at(word).fetch_or(kLocked) & kLocked) == 0; }
  static void wait_for(Offset word);

  Offset begin_ = 0;
  Offset end_ = 0;
};

/// Calls `visit` with each cell of a range that `prepare_shadow` has been given.
template <class Visit>
void for_each_cell(Offset offset, std::size_t size, Visit visit) {
  for (const Offset end = offset + size; offset < end;) {
    const bool is_split = (state_at(offset) & kSplit) != 0;
    visit(is_split ? byte_cell(offset) : word_cell(offset));
    offset += is_split ? 1 : kWordSize;
  }
}

/// Whether the host has written the byte, or a kernel has with a record of at least `since`.
inline bool is_initialized(Offset offset, Record since) {
  const WordState state = state_at(offset);
  const Cell cell = (state & kSplit) != 0 ? byte_cell(offset) : word_cell(offset);
  return (state >> offset % kWordSize & 1U) != 0 ||
         ((state & kWritten) != 0 && record_at(Plane::writes, cell).load() >= since) ||
         ((state & kStrong) != 0 && record_at(Plane::strong_writes, cell).load() >= since);
}

/// Reserves the arena and its shadow. Throws std::system_error.
void reserve_arena();
/// Readies the cells of a range within `extent`, splitting the words that it covers in part, and sets `flags`.
void prepare_shadow(const Allocation& extent, Offset offset, std::size_t size, WordState flags);
/// Sets flags of one word that is in bounds.
void add_flags(Offset offset, WordState flags);
/// Notes that the host wrote the range.
void mark_filled(Offset offset, std::size_t size);
/// Beyond this size a buffer is often a pool of which little is used, and huge pages would waste memory.
inline constexpr std::size_t kLargestDenseBuffer = std::size_t{1} << 30U;
void use_huge_pages(Offset offset, std::size_t size);
// Workers that run side by side would all wait for the same fresh page of shadow, so idle cores map it beforehand.
/// Before the host fills a range.
void expect_use(Offset offset, std::size_t size, unsigned cores);
/// When a launch is likely to treat a whole buffer as it has treated one word.
void expect_use_like(Offset used, const Allocation& buffer, unsigned cores);

/// Forgets a range of global memory and its contents.
void wipe(Offset offset, std::size_t size);
/// Sends every later access to the range down the slow path, where its bounds are looked up.
void close_range(Offset offset, std::size_t size);

}  // namespace warpcheck::sim
