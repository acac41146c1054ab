// Plain accesses that meet a record which may race with them, or memory that is new to the checks.
#include "sim/checks/plain_access.hpp"

#include <fmt/format.h>
#include <cstring>

#include "sim/checks/debugger.hpp"
#include "sim/checks/describe.hpp"
#include "sim/checks/first_access.hpp"
#include "sim/engine/worker.hpp"

namespace warpcheck::sim {
namespace {

/// Orders racing stores to one place, so that each sees the value that the last one left.
SpinLock& value_lock_of(Offset offset) {
  static constinit std::array<SpinLock, 4093> locks;
  return locks.at(word_cell(offset) % locks.size());
}

std::uint64_t name_of_store(Record record, Offset offset) {
  return mix(record & kSameEpochMask, word_cell(offset)) | 1U;
}

std::unique_lock<SpinLock> lock_value(Offset offset, Record mine, Worker& worker) {
  std::unique_lock lock(value_lock_of(offset), std::try_to_lock);
  if (lock) return lock;
  // A quick path may have left this store's record already, and the holder may be waiting for it to land.
  worker.set_stalled_store(name_of_store(mine, offset));
  for (Backoff backoff; !lock.try_lock(); backoff.wait()) worker.beat();
  worker.set_stalled_store(0);
  return lock;
}

}  // namespace

template <Space S, bool Writes>
std::size_t BlockChecks::quick_words(Offset offset, std::size_t size, Pc pc, Access access) {
  constexpr std::size_t kPair = 2 * kWordSize;
  std::size_t done = 0;
  if (size >= kPair && offset % kPair == 0 && (S == Space::global || offset - slot_ < kSlotSize)) {
    const Record mine = with_site(order_.stamp(S), sites.intern(pc, access));
    while (done + kPair <= size && (S == Space::shared || holds_lease(offset + done)
                                        ? first_access<S, Company::none, kPair, Writes>(offset + done, mine)
                                        : first_access<S, Company::others, kPair, Writes>(offset + done, mine)))
      done += kPair;
  }
  while (done + kWordSize <= size && quick_word<S, Writes>(offset + done, kWordSize, pc, access)) done += kWordSize;
  return done;
}

std::size_t BlockChecks::quick_start(Offset offset, std::size_t size, Pc pc, Access access) {
  if (space_of(offset) == Space::shared)
    return access.writes() ? quick_words<Space::shared, true>(offset, size, pc, access)
                           : quick_words<Space::shared, false>(offset, size, pc, access);
  return access.writes() ? quick_words<Space::global, true>(offset, size, pc, access)
                         : quick_words<Space::global, false>(offset, size, pc, access);
}

void BlockChecks::plain(Offset offset, std::size_t size, Pc pc, Access access) {
  if (journal_ != nullptr) tell_journal({.site = sites.intern(pc, access), .offset = offset, .size = size});
  if (!enabled_) return;
  approach(offset, size);
  const bool is_word = access.size() == size && size >= kWordSize && is_aligned(offset, size);
  if (is_word && space_of(offset) == Space::global && repeats_known_race(offset, pc, access)) return;
  const std::size_t done = size >= kWordSize && offset % kWordSize == 0 ? quick_start(offset, size, pc, access) : 0;
  if (done < size) check_from(offset + done, {offset, size, sites.intern(pc, access), order_.now()}, pc, access);
}

void BlockChecks::check_from(Offset start, const Event& event, Pc pc, Access access) {
  const Offset offset = event.offset;
  const std::size_t size = event.size;
  const bool writes = access.writes();
  const bool is_shared = space_of(offset) == Space::shared;

  prefetch_for_update(start, writes ? Plane::writes : Plane::reads);
  bool is_prepared = false;
  std::unique_lock<SpinLock> value_lock;

  for (Offset begin = start, end = 0; begin < offset + size; begin = end) {
    end = std::min(offset + size, (word_cell(begin) + 1) * kWordSize);
    const auto quick = [&] {
      if (writes) {
        return is_shared ? quick_word<Space::shared, true>(begin, end - begin, pc, access)
                         : quick_word<Space::global, true>(begin, end - begin, pc, access);
      }
      return is_shared ? quick_word<Space::shared, false>(begin, end - begin, pc, access)
                       : quick_word<Space::global, false>(begin, end - begin, pc, access);
    };
    if (quick()) continue;
    if (is_shared) end_shared_counting();
    if (!std::exchange(is_prepared, true)) {
      const Allocation* allocation = locate(offset, size, pc, access);
      if (allocation == nullptr) return;
      prepare_shadow(*allocation, offset, size, writes ? kWritten : 0);
      if (!writes) check_initialized(offset, size, pc, access);
      if (quick()) continue;
    }
    if (writes) {
      settle_if_marked(begin, end - begin);
      if (!is_shared && runs_on_worker() && !value_lock)
        value_lock = lock_value(offset, order_.stamp(Space::global), *block_->worker);
    }
    const WordLock held(begin, end - begin);
    for_each_cell(begin, end - begin,
                  [&](Cell cell) { writes ? slow_write(event, cell) : slow_read(event, cell, pc); });
  }
  if (writes && landing_.rival) {
    landing_.value_lock = std::move(value_lock);
    await_value(event);
  }
}

void BlockChecks::slow_read(const Event& event, Cell cell, Pc pc) {
  const Space space = space_of(event.offset);
  const Record write = record_at(Plane::writes, cell).load();
  const Record strong_write =
      (state_at(offset_of_cell(cell)) & kStrong) != 0 ? *plane_entry(Plane::strong_writes, cell) : 0;
  const bool write_races = check_against(event, write);
  check_against(event, strong_write);

  // The next thread to read may not be ordered after these writes as this one is.
  const bool holds_for_block = !write_races && order_.is_settled(space, strong_write) &&
                               (order_.is_stale(space, write) || order_.precedes_block(order_.epoch_of(space, write)));
  const Record mark = holds_for_block ? 0 : kMarkBit;
  const Access access = sites.access(event.site);
  for (bool recorded = false; !recorded;) {
    const Record found = record_at(Plane::reads, cell).load();
    recorded = space == Space::shared ? record_read<Space::shared>(cell, found, pc, access, mark)
                                      : record_read<Space::global>(cell, found, pc, access, mark);
  }
  if (const Record latest = record_at(Plane::writes, cell).load(); latest != write) check_against(event, latest);
}

void BlockChecks::slow_write(const Event& event, Cell cell) {
  const Space space = space_of(event.offset);
  const Offset offset = offset_of_cell(cell);
  const Record mine = with_site(order_.stamp(space), event.site);
  const Record write = record_at(Plane::writes, cell).exchange(mine | kMarkBit);
  const bool write_races = check_against(event, write);
  if (!order_.is_stale(space, record_at(Plane::reads, cell).load())) {
    check_against(event, record_at(Plane::reads, cell).exchange(0));
  }

  // After a race of equal values, what either thread does next must still be checked against the other's store.
  Record rival = write_races ? write & ~kMarkBit : 0;
  if ((state_at(offset) & kStrong) != 0) {
    check_against(event, record_at(Plane::strong_reads, cell).exchange(0));
    const Record strong_write = *plane_entry(Plane::strong_writes, cell);
    if (check_against(event, strong_write) && !is_set(strong_write) && sites.access(site_of(strong_write)).is_plain()) {
      if (rival == 0 || order_.epoch_of(space, strong_write).block != order_.serial()) rival = strong_write;
    }
    record_at(Plane::strong_writes, cell).store(rival);
    control_at(offset).store(control_at(offset).load() & ~kPublished);
  } else if (rival != 0) {
    add_flags(offset, kStrong);
    record_at(Plane::strong_writes, cell).store(rival);
  }
  if (rival == 0) record_at(Plane::writes, cell).store(mine);
}

void BlockChecks::await_value(const Event& store) {
  // A marked record comes from a store that held the value lock until it landed. Any other may be on its way.
  const Record rival = *landing_.rival;
  landing_.rival_lands_later = false;
  if (space_of(store.offset) == Space::global && !is_marked(rival) &&
      !history.has_finished(history.epoch_of(rival).block)) {
    block_->launch->await_other_workers(*block_->worker);
    landing_.rival_lands_later = block_->launch->is_stalled(name_of_store(rival, store.offset));
  }
  if (task_->stops_at_faults()) {
    stop_in_debugger(store.site,
                     fmt::format("this store races with the one at {}\n", describe_line(sites.stack(site_of(rival)))));
  }
  expect_landing(store);
  note_store(store.size);
}

void BlockChecks::compare_racing_values() {
  const Event& store = landing_.store;
  const bool same =
      landing_.rival_lands_later || std::memcmp(address_of(store.offset), landing_.before.data(), store.size) == 0;
  landing_.value_lock = {};
  landing_.is_being_graded = true;
  note_race(store, *std::exchange(landing_.rival, std::nullopt), finding_kind::data_race,
            same ? severity::warning : severity::error, 0);
  landing_.is_being_graded = false;
}

}  // namespace warpcheck::sim
