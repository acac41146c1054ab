// Atomics, volatile accesses and fences.
#include "sim/checks/block_checks.hpp"
#include "sim/checks/debugger.hpp"
#include "sim/checks/race_report.hpp"
#include "sim/checks/signals.hpp"
#include "sim/engine/worker.hpp"
#include "sim/report/render.hpp"

namespace warpcheck::sim {

bool BlockChecks::prepare_strong(Offset offset, std::size_t size, Pc pc, Access access) {
  constexpr WordState kReady = kWhole | kStrong;
  const Space space = space_of(offset);
  if (space == Space::shared) end_shared_counting();
  approach(offset, size);
  const auto is_ready = [](Offset word) { return (state_at(word) & (kRagged | kStrong)) == kReady; };
  if (size < kWordSize || !is_ready(offset) || !is_ready(offset + size - 1) ||
      (space == Space::shared && offset - slot_ >= kSlotSize)) [[unlikely]] {
    const Allocation* allocation = locate(offset, size, pc, access);
    if (allocation == nullptr) return false;
    prepare_shadow(*allocation, offset, size, kStrong);
  }
  if (access.reads() && !is_initialized(offset, order_.first_record(space))) [[unlikely]] {
    check_initialized(offset, size, pc, access);
  }
  if (!deferred_[Space::shared].empty() || !deferred_[Space::global].empty()) {
    const Meaning meaning = meaning_of(access, task_->rules());
    if (meaning.acquires || meaning.releases) {
      settle_deferred();
    } else if (access.writes()) {
      settle_if_marked(offset, size);
    }
  }
  return true;
}

Publication& BlockChecks::publication_at(Offset offset) {
  return space_of(offset) == Space::shared ? shared_publications_[offset] : task_->publications().at(offset);
}

void BlockChecks::record_strong(const Event& event, Cell cell, bool writes) {
  const Space space = space_of(event.offset);
  const Record mine = with_site(order_.stamp(space), event.site);
  const auto check_strong_plane = [&](Record set) {
    if (order_.is_settled(space, set)) return;
    const Record first = is_set(set) ? node_of(space, set).member : set;
    if (is_irregular(space, mine) || is_irregular(space, set) || task_->task().kind == TaskKind::host ||
        sites.access(site_of(first)).size() != event.size) {
      check_against(event, set);
    }
  };
  const Record strong_writes = record_at(Plane::strong_writes, cell).load(std::memory_order_relaxed);
  check_strong_plane(strong_writes);
  if (writes) check_strong_plane(record_at(Plane::strong_reads, cell).load(std::memory_order_relaxed));

  const auto own_plane = record_at(writes ? Plane::strong_writes : Plane::strong_reads, cell);
  const Record found = own_plane.load(std::memory_order_relaxed);
  Record joined = with_member(space, found, mine);
  constexpr Control kWritesPerSummary = 16;
  if (writes && is_set(joined) && space == Space::global && version_at(event.offset) % kWritesPerSummary == 0)
    joined = summary_of(joined);
  if (joined != found) {
    own_plane.store(joined, space == Space::shared ? std::memory_order_relaxed : std::memory_order_seq_cst);
  }

  if ((state_at(offset_of_cell(cell)) & kWritten) != 0) check_against(event, record_at(Plane::writes, cell).load());
  const Record reads = writes ? record_at(Plane::reads, cell).load() : 0;
  if (order_.is_settled(space, reads)) return;
  check_against(event, reads);
  if (!is_marked(reads)) {
    Record expected = reads;
    record_at(Plane::reads, cell).compare_exchange_strong(expected, reads | kMarkBit);
  }
}

/// Needs the lock of the words.
void BlockChecks::check_strong(Offset offset, std::size_t size, SiteId site, const Meaning& meaning,
                               const StaleValues::Version* stale) {
  const Access access = sites.access(site);
  const auto control = control_at(offset);
  Control flags = control.load(std::memory_order_relaxed);
  Publication* publication = (flags & kPublished) != 0 ? &publication_at(offset) : nullptr;
  const bool acquires = access.reads() && meaning.acquires;
  const Publication* offered = publication;
  if (stale != nullptr) offered = stale->publication.get();
  if (access.reads() && (offered != nullptr || acquires)) order_.read(offset, offered, meaning, site);

  const Event event{offset, size, site, order_.now()};
  for_each_cell(offset, size, [&](Cell cell) { record_strong(event, cell, access.writes()); });

  const bool releases = access.writes() && meaning.releases;
  if (access.writes()) {
    // A store ends the release sequence; an update continues it.
    if (!access.reads()) flags &= ~kPublished;
    if (releases || order_.has_standing_release()) {
      if (publication == nullptr) publication = &publication_at(offset);
      if ((flags & kPublished) == 0) *publication = {};
      order_.write(offset, *publication, meaning, site);
      flags |= kPublished;
    } else if (access.op() != abi::operation::compare_exchange) {
      signals.note(offset, site);
    }
    flags += kVersionStep;
    control.store(flags, std::memory_order_relaxed);
  }
  last_strong_read_ = {offset, flags / kVersionStep - (stale != nullptr ? 1 : 0), event.epoch.time, event.epoch.thread,
                       site};
  if (releases || (acquires && order_.has_private_knowledge())) {
    end_simple_phase();
    publish_stamps();
  }
}

const StaleValues::Version* BlockChecks::track_versions(Offset offset, const AtomicOperation& operation,
                                                        std::uint64_t found) {
  const StaleValues::Place place(offset, space_of(offset) == Space::shared ? order_.serial() : 0);
  if (Access(Strength::atomic, operation.form()).order() == memory_order::seq_cst) stale_values_->forget();
  const StaleValues::Version* stale = nullptr;
  if (operation.writes_over(found)) {
    const bool is_published = (control_at(offset).load(std::memory_order_relaxed) & kPublished) != 0;
    stale_values_->wrote(place, found, is_published ? &publication_at(offset) : nullptr,
                         operation.truncated(operation.apply(found, space_of(offset))), order_.now());
  } else {
    stale = stale_values_->read(place, found, order_.now(), operation.op() == abi::operation::load,
                                [&](const Epoch& epoch) { return order_.precedes(epoch, order_.now().thread); });
  }
  if (operation.op() > abi::operation::store) stale_values_->drain_buffers();
  return stale;
}

BlockChecks::Performed BlockChecks::perform(Offset offset, const AtomicOperation& operation, Pc pc) {
  const Access declared(Strength::atomic, operation.form());
  const std::size_t size = operation.size();
  const Space space = space_of(offset);
  if (declared.writes()) prefetch_for_update(offset, Plane::strong_writes);
  if (!enabled_ || !prepare_strong(offset, size, pc, declared)) [[unlikely]] {
    const std::uint64_t found = operation.perform_unchecked(address_of(offset), space);
    return {found, load_bits(address_of(offset), size) != found};
  }
  const WordLock held(offset, size);
  const std::uint64_t found = load_bits(address_of(offset), size);
  const bool writes = operation.writes_over(found);
  const Access access = writes || !declared.writes() ? declared
                                                     : Access(Strength::atomic, abi::operation::load, size,
                                                              operation.order_on_failure(), declared.reach());
  const SiteId site = sites.intern(pc, access);
  const StaleValues::Version* stale = stale_values_ == nullptr ? nullptr : track_versions(offset, operation, found);
  check_strong(offset, size, site, meaning_of(access, task_->rules()), stale);
  if (stale != nullptr) return {stale->value, false, site};
  return {found, writes && store_bits(address_of(offset), size, operation.apply(found, space)) != found, site};
}

std::uint64_t BlockChecks::atomic(Offset offset, const AtomicOperation& operation, Pc pc) {
  const Access declared(Strength::atomic, operation.form());
  const std::size_t size = operation.size();
  const bool only_loads = !declared.writes();

  std::optional<OpenLoad> load;
  if (enabled_ && runs_on_worker()) {
    if (only_loads) {
      if (probe_ != nullptr) pause_for_probe(sites.intern(pc, declared), false, pc);
    } else if (OpenLoad* open = open_load_at(offset)) {
      if (declared.op() != abi::operation::compare_exchange) load = *open;
      *open = {};
      if (load) invite_overtaking(*load, declared, pc);
    }
  }

  const OpenLoad* same = only_loads ? unchanged_load(offset, declared, pc) : nullptr;
  if (same != nullptr) last_strong_read_ = {offset, same->version, same->time, order_.now().thread, same->site};
  const Performed performed =
      same != nullptr ? Performed{same->value, false, same->site} : perform(offset, operation, pc);
  const std::uint64_t found = performed.found;
  const SiteId site = performed.site;
  if (!runs_on_worker()) return found;
  if (journal_ != nullptr) [[unlikely]] {
    tell_journal({.site = site != 0 ? site : sites.intern(pc, declared),
                  .offset = offset,
                  .size = size,
                  .operation = operation,
                  .found = found});
  }

  if (performed.changed) block_->worker->note_progress();
  if (only_loads && site != 0) open_load(offset, found, site);
  keeping_last_read([&] {
    if (!performed.changed && declared.reads())
      block_->worker->polled(*warpcheck_running.thread, pc, mix(offset, found));
    if (only_loads && probe_ != nullptr) pause_for_probe(site, true, pc);
  });
  if (site == 0) return found;
  last_atomic_was_split_ = load && !task_->split_updates().is_full();
  if (last_atomic_was_split_) {
    split_updates_.push_back({{order_.serial(), order_.now().thread},
                              *load,
                              site,
                              found,
                              operation.type(),
                              load->phase != order_.phase_start()});
    if (probe_ != nullptr && probe_->stops_debugger && probe_->thread == order_.now().thread)
      stop_in_debugger(site, render_finding(describe_split_update(split_updates_.back(), nullptr, task_->task())));
  }
  return found;
}

void BlockChecks::volatile_access(Offset offset, std::size_t size, bool writes, Pc pc) {
  // In a sweep no thread has had to wait yet. The first that does is watched from the scheduler's next turn on.
  if (!writes && runs_on_worker() && (!block_->sweep.is_on || warpcheck_running.thread->watched)) {
    block_->worker->polled(*warpcheck_running.thread, pc, mix(offset, load_bits(address_of(offset), size)));
  }
  if (enabled_ || journal_ != nullptr) check_volatile(offset, size, writes, pc);
}

[[gnu::noinline]] void BlockChecks::check_volatile(Offset offset, std::size_t size, bool writes, Pc pc) {
  const Strength strength = writes && order_.has_fenced() ? Strength::fenced_volatile : Strength::volatile_access;
  const Access access(strength, writes ? abi::operation::store : abi::operation::load, size);
  if (!task_->rules().volatile_is_relaxed) {
    plain(offset, size, pc, Access(Strength::plain, access.op(), size));
    return;
  }
  if (journal_ != nullptr) tell_journal({.site = sites.intern(pc, access), .offset = offset, .size = size});
  if (!enabled_ || !prepare_strong(offset, size, pc, access)) return;

  // The access is made after this returns, and must see or leave the value that goes with the shadow state.
  const SiteId site = sites.intern(pc, access);
  landing_.word_lock.emplace(offset, size);
  if (stale_values_ != nullptr) stale_values_->forget();
  check_strong(offset, size, site, meaning_of(access, task_->rules()), nullptr);
  if (!runs_on_worker()) {
    landing_.word_lock.reset();
    return;
  }
  if (!writes) {
    observe();
    open_load(offset, load_bits(address_of(offset), size), site);
    if (space_of(offset) == Space::shared) return;
  }
  expect_landing({offset, size, site, order_.now()});
}

void BlockChecks::fence(memory_order order, scope reach, Pc pc) {
  if (!enabled_) return;
  const Access access(Strength::atomic, abi::operation::load, Access::kAggregate, order, reach);
  if (stale_values_ != nullptr && order == memory_order::seq_cst) stale_values_->forget();
  if (journal_ != nullptr) tell_journal({.kind = Journal::Entry::Kind::fence, .site = sites.intern(pc, access)});
  settle_deferred();
  order_.fence(meaning_of(access, task_->rules()), sites.intern(pc, access));
  end_simple_phase();
  publish_stamps();
}

OpenLoad* BlockChecks::open_load_at(Offset offset) {
  if (open_loads_.empty()) return nullptr;
  auto& loads = open_loads_[order_.now().thread];
  auto* const found = std::ranges::find(loads, offset, &OpenLoad::offset);
  return found == loads.end() ? nullptr : &*found;
}

// Polling must not take the word's lock, or the threads that wait would keep out the one that they wait for.
const OpenLoad* BlockChecks::unchanged_load(Offset offset, Access load, Pc pc) {
  const OpenLoad* last = open_load_at(offset);
  const bool is_same = last != nullptr && last->time == order_.now().time && last->site == sites.intern(pc, load) &&
                       last->version == version_at(offset) && last->value == load_bits(address_of(offset), load.size());
  return is_same ? last : nullptr;
}

void BlockChecks::open_load(Offset offset, std::uint64_t value, SiteId site) {
  allows_quick_updates_ = false;
  end_shared_counting();
  open_loads_.resize(block_->threads.size());
  auto& loads = open_loads_[order_.now().thread];
  if (loads[0].offset != offset) loads[1] = loads[0];
  loads[0] = {offset, value, order_.phase_start(), site, order_.now().time, last_strong_read_.version};
}

void BlockChecks::invite_overtaking(const OpenLoad& load, Access update, Pc pc) {
  constexpr unsigned kRounds = 3;
  const Trial* trial = task_->trial();
  if (trial != nullptr && (trial->stale_load || trial->fill)) return;
  if (!task_->split_updates().start_waiting(load.site, sites.intern(pc, update), load.offset)) return;
  for (unsigned round = 0; round < kRounds && load_bits(address_of(load.offset), update.size()) == load.value;
       ++round) {
    block_->worker->step_aside(*warpcheck_running.thread, pc);
  }
  task_->split_updates().stop_waiting(load.offset);
}

void BlockChecks::pause_for_probe(SiteId site, bool after_load, Pc pc) {
  Thread& thread = *warpcheck_running.thread;
  if (thread.index != probe_->thread || site != probe_->load) return;
  if (probe_->has_paused) {
    probe_->has_spun = probe_->has_spun || block_->watches_of(thread).polls.still_repeats();
  } else if (after_load != probe_->others_run_first) {
    probe_->has_paused = true;
    block_->worker->step_aside(thread, pc);
  }
}

void BlockChecks::finish_probe() {
  if (block_->threads[probe_->thread].state != ThreadState::exited || probe_->memory_at_exit) return;
  std::uint64_t digest = task_->trial()->snapshot.digest_of_changes();
  for (const Allocation& variable : open_shared_) {
    for (Offset byte = variable.offset; byte < variable.offset + variable.size; ++byte) {
      if (is_initialized(byte, order_.first_record(Space::shared)))
        digest += digest_of_byte(byte - slot_, *address_of(byte));
    }
  }
  probe_->memory_at_exit = digest;
}

}  // namespace warpcheck::sim
