#include "sim/checks/block_order.hpp"

namespace warpcheck::sim {

void Release::complete() {
  if (std::exchange(is_complete_, true)) return;
  known_.clock.append(thread_key(last_.block, last_.thread), until());
  known_.clock.extend(block_key(last_.block), phase_start_);
  if (warp_floor_ > phase_start_) known_.clock.extend(warp_key(last_.block, warp_), warp_floor_);
}

void Release::offer(Publication& publication, const Seat& writer, scope write_reach, SiteId write,
                    bool is_blocks_first) {
  const scope reach = std::min(reach_, write_reach);
  Clock by_turn;
  if (is_blocks_first && publication.is_busy() && reach >= scope::device && !writer.is_host &&
      warp_floor_ <= phase_start_) {
    const Turn turn = publication.take_turn();
    history.set_first_offer(last_.block, {turn, phase_start_, until(), last_.thread});
    by_turn = known_.clock;
    by_turn.append(sequence_key(turn.sequence), turn.number);
  }
  complete();
  publication.offer(known_, by_turn.empty() ? known_.clock : by_turn, writer, reach,
                    write_reach <= reach_ ? write : site_);
}

void BlockOrder::begin(const Task& task, const Block& block, const ordering_rules& rules) {
  task_ = &task;
  block_ = &block;
  rules_ = &rules;
  serial_ = task.first_serial + static_cast<Serial>(block.number);
  shared_base_ += Record{latest_ + 1} << kTickShift;
  released_until_ = offered_until_ = 0;
  has_private_knowledge_ = has_acquired_as_block_ = ran_out_of_serials_ = false;
  known_ = {task.before, {}};
  if (std::exchange(has_synchronized_, false) || threads_.size() != block.threads.size()) {
    threads_.assign(block.threads.size(), {});
    warps_ = {};
  }
  laps_.assign(1, serial_);
  stale_below_[Space::global] = first_record_of(task.horizon);
  start_phase(0);
  thread_ = 0;
}

Clock BlockOrder::learned() const {
  Clock learned = known_.clock;
  for (const ThreadSync& sync : syncs_) learned.join(sync.acquired.clock);
  return learned;
}

void BlockOrder::drop_clocks() {
  syncs_.clear();
  known_ = {};
}

PerSpace<Record> BlockOrder::stamps_at(Time time) {
  const std::size_t lap = time / kLapLength;
  while (laps_.size() <= lap) {
    const Serial serial = history.add_lap(serial_, static_cast<Time>(laps_.size()) * kLapLength);
    ran_out_of_serials_ = ran_out_of_serials_ || serial == 0;
    laps_.push_back(serial);
  }
  return {shared_base_ + (Record{time} << kTickShift),
          first_record_of(laps_[lap]) | Record{time % kLapLength} << kTickShift};
}

void BlockOrder::start_phase(Time time) {
  phase_start_ = latest_ = time;
  first_unsynchronized_ = 0;
  phase_stamp_ = stamps_at(time);
  stale_below_[Space::shared] = phase_stamp_[Space::shared];
  lap_start_ = first_record_of(laps_[time / kLapLength]);
  lap_settled_span_ = phase_stamp_[Space::global] - lap_start_;
}

bool BlockOrder::clock_covers(const Clock& clock, const Epoch& event) const {
  if (history.is_known_by_turn(clock, event) || covers(clock, event, block_->warp_size)) return true;
  if (task_->owns(event.block)) return false;
  const Task* other = live_tasks().owner_of(event.block);
  return other == nullptr || other->is_known_to(clock);
}

bool BlockOrder::precedes_block(const Epoch& event) const {
  return (event.block == serial_ && event.time < phase_start_) || clock_covers(known_.clock, event);
}

bool BlockOrder::precedes(const Epoch& event, ThreadIndex thread) const {
  const ThreadSync* sync = threads_[thread].sync;
  if (event.block == serial_) {
    if (event.thread == thread || event.time < phase_start_) return true;
    const unsigned warp = block_->warp_of(thread);
    if (block_->warp_of(event.thread) == warp && event.time < warps_[warp].floor) return true;
    if (sync != nullptr && event.time < sync->lanes.at(thread_key(serial_, event.thread))) return true;
  }
  return (sync != nullptr && clock_covers(sync->acquired.clock, event)) || clock_covers(known_.clock, event);
}

// Only a later barrier, or the end of the launch, is taken to order anything after a sealed event. A `__syncwarp` that
// names an exited lane can too: docs/findings.md lists what that may hide.
bool BlockOrder::is_sealed(const Epoch& event) const {
  const ThreadOrder& thread = threads_[event.thread];
  const bool phase_is_over = event.time < phase_start_;
  if (thread.released_until > event.time) return false;
  if (thread.synchronized_until <= event.time)
    return phase_is_over || block_->is_done_with_phase(event.thread, thread_);
  const unsigned warp = block_->warp_of(event.thread);
  if (warps_[warp].released_until > event.time) return false;
  const auto first = block_->threads.begin() + std::ptrdiff_t{warp} * block_->warp_size;
  return phase_is_over || std::all_of(first, first + std::popcount(block_->warps[warp].all), [&](const Thread& lane) {
           return block_->is_done_with_phase(lane.index, thread_);
         });
}

bool BlockOrder::outlasts(const Epoch& kept, const Epoch& dropped) const {
  if (kept.block == dropped.block && kept.thread == dropped.thread && kept.time >= dropped.time) return true;
  if (kept.block == serial_ && dropped.block == serial_) {
    const bool is_current = kept.time >= phase_start_;
    if (is_current && dropped.time < phase_start_) return true;
    if ((is_current || kept.time >= dropped.time) && is_sealed(kept)) return true;
  }
  return task_->owns(kept.block) && task_->owns(dropped.block) && history.is_dead_end(kept);
}

SiteId BlockOrder::narrow_scope_behind(const Epoch& event, ThreadIndex thread) const {
  const ThreadSync* sync = threads_[thread].sync;
  for (const NearMiss* missed : {sync != nullptr ? &sync->acquired.missed : nullptr, &known_.missed}) {
    if (missed != nullptr && missed->culprit != 0 && clock_covers(missed->clock, event)) return missed->culprit;
  }
  return 0;
}

SiteId BlockOrder::unacquired_read_of(const Epoch& event) const {
  for (const ThreadSync& sync : syncs_) {
    for (std::size_t level = 0; level < kScopeCount && !clock_covers(sync.acquired.clock, event); ++level) {
      if (clock_covers(sync.observed.by_scope.at(level), event)) return sync.observed.read_by_scope.at(level);
    }
  }
  return 0;
}

bool BlockOrder::may_be_released(const Epoch& event) const {
  return event.block == serial_ ? event.time < threads_[event.thread].released_until : history.may_be_released(event);
}

ThreadSync& BlockOrder::sync(ThreadIndex thread) {
  ThreadSync*& sync = threads_[thread].sync;
  if (sync == nullptr) {
    if (syncs_.empty()) syncs_.reserve(threads_.size());
    sync = &syncs_.emplace_back();
    has_synchronized_ = true;
  }
  return *sync;
}

void BlockOrder::barrier_passed() {
  for (ThreadSync& sync : syncs_) {
    known_.join(std::exchange(sync.acquired, {}));
    sync.lanes = {};
  }
  if (std::exchange(has_private_knowledge_, false)) has_acquired_as_block_ = true;
  start_phase(latest_ + 1);
}

void BlockOrder::warp_synchronized(unsigned warp, abi::lane_mask lanes) {
  const auto thread_at = [&](unsigned lane) { return static_cast<ThreadIndex>(warp * block_->warp_size + lane); };
  const bool whole_warp = lanes == block_->warps[warp].all;
  has_synchronized_ = true;
  Time end = phase_start_;
  Knowledge acquired;
  Clock known_lanes;
  for_each_lane(lanes, [&](unsigned lane) {
    const ThreadOrder& thread = threads_[thread_at(lane)];
    end = std::max(end, thread.time);
    if (thread.sync == nullptr) return;
    acquired.join(thread.sync->acquired);
    if (!whole_warp) known_lanes.join(thread.sync->lanes);
  });
  latest_ = std::max(latest_, ++end);
  first_unsynchronized_ = std::max(first_unsynchronized_, thread_at(block_->warp_size));
  if (whole_warp) {
    warps_[warp].floor = end;
  } else {
    for_each_lane(lanes, [&](unsigned lane) { known_lanes.raise(thread_key(serial_, thread_at(lane)), end); });
  }
  for_each_lane(lanes, [&](unsigned lane) {
    ThreadOrder& thread = threads_[thread_at(lane)];
    thread.time = thread.synchronized_until = end;
    if (whole_warp && acquired.empty()) return;
    ThreadSync& state = sync(thread_at(lane));
    state.acquired = acquired;
    state.lanes = known_lanes;
  });
}

void BlockOrder::acquire(const Knowledge& learned) {
  if (learned.empty()) return;
  sync(thread_).acquired.join(learned);
  has_private_knowledge_ = true;
}

Release BlockOrder::release(scope reach, SiteId site) {
  Knowledge known = known_;
  if (me().sync != nullptr) {
    known.join(me().sync->acquired);
    known.clock.join(me().sync->lanes);
  }
  const unsigned warp = block_->warp_of(thread_);
  Release released(std::move(known), now(), warp, warps_[warp].floor, phase_start_, reach, site);
  const Time next = now().time + 1;
  threads_[thread_].time = threads_[thread_].released_until = next;
  has_synchronized_ = true;
  warps_[warp].released_until = std::max(warps_[warp].released_until, next);
  latest_ = std::max(latest_, next);
  first_unsynchronized_ = std::max<ThreadIndex>(first_unsynchronized_, thread_ + 1);
  if (next > released_until_) history.update(serial_, released_until_ = next, false);
  enter(thread_);
  return released;
}

void BlockOrder::fence(const Meaning& meaning, SiteId site) {
  ThreadSync& state = sync(thread_);
  if (meaning.acquires) {
    acquire(state.observed.acquired_at(meaning.reach, site));
    state.has_acquire_fence = true;
  }
  if (!meaning.releases) return;
  while (!state.fences.empty() && state.fences.back().reach() <= meaning.reach) state.fences.pop_back();
  state.fences.push_back(release(meaning.reach, site));
}

void BlockOrder::read(Offset offset, const Publication* publication, const Meaning& meaning, SiteId site) {
  if (publication != nullptr) {
    Observed seen = publication->observe(seat_of(now()), meaning.reach, site, space_of(offset) == Space::shared);
    ThreadSync& state = sync(thread_);
    state.observed.join(seen);
    if (rules_->observation_orders && state.last_read_at == offset) seen.join(state.last_read);
    state.last_read_at = offset;
    state.last_read = std::move(seen);
  } else if (!rules_->observation_orders) {
    return;
  }
  if (meaning.acquires && me().sync != nullptr && me().sync->last_read_at == offset) {
    acquire(me().sync->last_read.acquired_at(meaning.reach, site));
  }
}

void BlockOrder::write(Offset offset, Publication& publication, const Meaning& meaning, SiteId site) {
  const Seat writer = seat_of(now());
  publication.prune(serial_, [](Serial block) { return history.has_finished(block); });
  const auto offer = [&](Release& released) {
    released.offer(publication, writer, meaning.reach, site, offered_until_ == 0);
    offered_until_ = std::max(offered_until_, released.until());
  };
  if (meaning.releases) {
    Release released = release(meaning.reach, site);
    offer(released);
    if (rules_->release_covers_later_stores) sync(thread_).last_release_store.emplace(offset, std::move(released));
    return;
  }
  ThreadSync& state = sync(thread_);
  for (Release& fence : state.fences) offer(fence);
  if (state.last_release_store && state.last_release_store->first == offset) offer(state.last_release_store->second);
}

}  // namespace warpcheck::sim
