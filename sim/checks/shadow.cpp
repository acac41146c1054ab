#include "sim/checks/shadow.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <mutex>
#include <span>

#include "sim/engine/parallel.hpp"
#include "sim/platform/virtual_memory.hpp"

namespace warpcheck::sim {
namespace {

SpinLock& lock_of_stretch(Offset offset) {
  struct alignas(kCacheLine) Padded {
    SpinLock lock;
  };
  static constinit std::array<Padded, 251> locks;
  return locks.at(offset / kStretch % locks.size()).lock;
}

void set_state(Offset offset, unsigned state) {
  __atomic_store_n(state_entry(offset), static_cast<WordState>(state), __ATOMIC_RELEASE);
}

/// Atomics tend to land all over a stretch, in an order that the processor cannot foresee.
[[gnu::always_inline]] inline void prefetch_for_atomics(Offset begin, Offset end) {
  constexpr Offset kWordsPerLine = 64 / sizeof(Record);
  for (Offset word = begin; word < end; word += kWordsPerLine * kWordSize) {
    for (const Plane plane : {Plane::strong_writes, Plane::strong_reads, Plane::reads})
      __builtin_prefetch(plane_entry(plane, word_cell(word)));
    __builtin_prefetch(control_entry(word));
    __builtin_prefetch(address_of(word));
  }
}

void open_stretch(const Allocation& extent, Offset offset, WordState granularity, WordState flags) {
  const Offset extent_end = extent.offset + extent.size;
  const Offset end = std::min(offset / kStretch * kStretch + kStretch, extent_end);
  if (extent.starts_initialized()) flags |= kFilled;
  Offset word = std::max(offset / kStretch * kStretch, extent.offset);
  if ((flags & kStrong) != 0) prefetch_for_atomics(word, end);
  const std::scoped_lock lock(lock_of_stretch(offset));

  // Eight words at a time.
  constexpr std::uint64_t kEach = 0x0101010101010101;
  for (; word + sizeof kEach * kWordSize <= end; word += sizeof kEach * kWordSize) {
    const std::atomic_ref states(*reinterpret_cast<std::uint64_t*>(state_entry(word)));
    const std::uint64_t found = states.load(std::memory_order_relaxed);
    const std::uint64_t closed = ~(found / kWhole | found / kSplit) & kEach;
    states.store(found | flags * kEach | granularity * closed, std::memory_order_release);
  }
  for (; word < end; word += kWordSize) {
    const WordState state = __atomic_load_n(state_entry(word), __ATOMIC_RELAXED);
    const WordState fresh = word + kWordSize > extent_end ? kRagged : granularity;
    set_state(word, state | flags | ((state & kRagged) == 0 ? fresh : 0U));
  }
}

void split_word(Offset word) {
  const WordLock held(word, kWordSize);
  const WordState state = state_at(word);
  if ((state & kSplit) != 0) return;
  for (const Plane plane : kPlanes) {
    const bool has_quick_path = plane == Plane::reads || plane == Plane::writes;
    if (!has_quick_path && (state & kStrong) == 0) continue;
    const Record record = record_at(plane, word_cell(word)).exchange(has_quick_path ? kSplitRecord : 0);
    for (Offset byte = word; byte < word + kWordSize && record != 0; ++byte) {
      record_at(plane, byte_cell(byte)).store(record, std::memory_order_relaxed);
    }
  }
  const std::scoped_lock lock(lock_of_stretch(word));
  set_state(word, state_at(word) ^ (kWhole | kSplit));
}

template <class Visit>
void for_each_region(Offset offset, std::size_t size, Visit visit) {
  const std::size_t words = (size + kWordSize - 1) / kWordSize;
  visit(address_of(offset), size);
  visit(state_entry(offset), words);
  visit(control_entry(offset), words * sizeof(Control));
  for (const Plane plane : kPlanes) {
    visit(plane_entry(plane, word_cell(offset)), words * sizeof(Record));
    visit(plane_entry(plane, byte_cell(offset)), words * kWordSize * sizeof(Record));
  }
}

void map_in_background(void* begin, std::size_t size, unsigned cores) {
  const auto first = reinterpret_cast<std::uintptr_t>(begin);
  const std::uintptr_t end = first + size;
  const auto next = std::make_shared<std::atomic<std::uintptr_t>>(first / kHugePage * kHugePage);
  run_in_background(cores, static_cast<unsigned>(std::min<std::size_t>(cores - 1, size / kHugePage)), [=] {
    for (std::uintptr_t page = next->fetch_add(kHugePage); page < end; page = next->fetch_add(kHugePage)) {
      const std::uintptr_t from = std::max(page, first);
      map_pages(reinterpret_cast<void*>(from), std::min(page + kHugePage, end) - from);
    }
  });
}

}  // namespace

void WordLock::wait_for(Offset word) {
  for (Backoff backoff;;) {
    const Control flags = control_at(word).load(std::memory_order_relaxed);
    if ((flags & kLocked) == 0) {
      if (try_lock(word)) return;
    } else if ((flags & kPublished) != 0) {
      // A word that passes clocks on is held for long, and taken once by each thread.
      backoff.poll();
    } else {
      backoff.wait();
    }
  }
}

void reserve_arena() { reserve_pages(kShadowEnd - kArenaBase, kArenaBase); }

void prepare_shadow(const Allocation& extent, Offset offset, std::size_t size, WordState flags) {
  const Offset end = offset + size;
  for (Offset word = offset / kWordSize * kWordSize; word < end; word += kWordSize) {
    const bool in_part = word < offset || word + kWordSize > end;
    const WordState state = state_at(word);
    if ((state & kRagged) == 0 || (state & flags) != flags) {
      open_stretch(extent, word, size < kWordSize ? kSplit : kWhole, flags);
    }
    if (in_part && (state_at(word) & kSplit) == 0) split_word(word);
  }
}

void add_flags(Offset offset, WordState flags) {
  const std::scoped_lock lock(lock_of_stretch(offset));
  set_state(offset, state_at(offset) | flags);
}

void mark_filled(Offset offset, std::size_t size) {
  const Offset end = offset + size;
  const auto mark_byte = [](Offset byte) { *state_entry(byte) |= static_cast<WordState>(1U << byte % kWordSize); };
  for (; offset < end && offset % kWordSize != 0; ++offset) mark_byte(offset);
  const std::size_t words = (end - offset) / kWordSize;
  for (WordState& state : std::span(state_entry(offset), words)) state |= kFilled;
  for (offset += words * kWordSize; offset < end; ++offset) mark_byte(offset);
}

void use_huge_pages(Offset offset, std::size_t size) {
  // The planes are staggered, so a range's own huge pages start a little before it.
  for_each_region(offset, size, [](void* begin, std::size_t length) {
    const std::uintptr_t lead = reinterpret_cast<std::uintptr_t>(begin) % kHugePage;
    if (length >= kHugePage) prefer_huge_pages(static_cast<std::byte*>(begin) - lead, length + lead);
  });
}

void expect_use(Offset offset, std::size_t size, unsigned cores) {
  // It is a guess, so the memory that it may waste is limited.
  static constinit std::size_t allowance = std::size_t{1} << 28U;
  if (size < kHugePage / 2 || state_at(offset) != 0) return;
  // The first launch on a small buffer is short, and a wait for fresh pages would be much of it.
  constexpr std::size_t kSmallBuffer = 4 * kHugePage;
  for (const Plane plane : {Plane::reads, Plane::writes}) {
    if (plane == Plane::writes && size > kSmallBuffer) return;
    const std::size_t length = std::min(allowance, size / kWordSize * sizeof(Record));
    allowance -= length;
    map_in_background(plane_entry(plane, word_cell(offset)), length, cores);
  }
}

void expect_use_like(Offset used, const Allocation& buffer, unsigned cores) {
  const WordState state = state_at(used);
  if (buffer.size > kLargestDenseBuffer || (state & kRagged) == 0) return;
  const auto cell_at = (state & kSplit) != 0 ? byte_cell : word_cell;
  const std::size_t cells = cell_at(buffer.offset + buffer.size) - cell_at(buffer.offset);
  for (const Plane plane : kPlanes) {
    if (may_be_in_use(plane, state) && *plane_entry(plane, cell_at(used)) != 0)
      map_in_background(plane_entry(plane, cell_at(buffer.offset)), cells * sizeof(Record), cores);
  }
  if ((state & kStrong) != 0) map_in_background(control_entry(buffer.offset), buffer.size, cores);
}

void wipe(Offset offset, std::size_t size) {
  // Whole pages only, which the gaps between allocations allow: clearing a part would first have to map it.
  constexpr std::uintptr_t kPage = 1U << 14U;
  for_each_region(offset, size, [](void* begin, std::size_t length) {
    const std::uintptr_t lead = reinterpret_cast<std::uintptr_t>(begin) % kPage;
    zero_pages(static_cast<std::byte*>(begin) - lead, round_up(length + lead, kPage));
  });
}

void close_range(Offset offset, std::size_t size) {
  for (Offset word = offset; word < offset + size; word += kWordSize) {
    const bool is_split = (state_at(word) & kSplit) != 0;
    set_state(word, 0);
    for (const Plane plane : {Plane::reads, Plane::writes}) {
      record_at(plane, word_cell(word)).store(0, std::memory_order_relaxed);
      for (Offset byte = word; byte < word + kWordSize && is_split; ++byte) {
        record_at(plane, byte_cell(byte)).store(0, std::memory_order_relaxed);
      }
    }
  }
}

}  // namespace warpcheck::sim
