// Happens-before, as one block sees it. Launch, barrier and program order cost a few comparisons; only threads that
// release or acquire have clocks.
#pragma once

#include <warpcheck/model.hpp>

#include <algorithm>
#include <optional>
#include <vector>

#include "sim/checks/history.hpp"
#include "sim/engine/block.hpp"
#include "sim/order/knowledge.hpp"
#include "sim/order/task.hpp"

namespace warpcheck::sim {

/// An access as the model takes it.
struct Meaning {
  scope reach;
  bool acquires;
  bool releases;
};

constexpr Meaning meaning_of(Access access, const ordering_rules& rules) {
  const memory_order order = access.order();
  const bool both = order >= memory_order::acq_rel || rules.every_atomic_synchronizes;
  return {rules.effective(access.reach()), both || order == memory_order::acquire,
          both || order == memory_order::release};
}

/// What a thread knew, and had done, when it released.
class Release {
 public:
  Release(Knowledge known, const Epoch& last, unsigned warp, Time warp_floor, Time phase_start, scope reach,
          SiteId site)
      : known_(std::move(known)),
        last_(last),
        warp_(warp),
        warp_floor_(warp_floor),
        phase_start_(phase_start),
        reach_(reach),
        site_(site) {}

  /// Offers it through a write of the given reach.
  void offer(Publication& publication, const Seat& writer, scope write_reach, SiteId write, bool is_blocks_first);
  [[nodiscard]] scope reach() const { return reach_; }
  /// It covers none of its block's events from this time on, unless an earlier offer did.
  [[nodiscard]] Time until() const { return last_.time + 1; }

 private:
  /// Many fences only acquire, so the thread's own events join the clock when it is first offered.
  void complete();

  Knowledge known_;
  bool is_complete_ = false;
  Epoch last_;
  unsigned warp_;
  Time warp_floor_;
  Time phase_start_;
  scope reach_;
  SiteId site_;
};

struct ThreadSync {
  Knowledge acquired;
  Clock lanes;  ///< from `__syncwarp`s of part of the warp, in this phase
  Observed observed;
  /// What the last location read offered: in PTX a later acquire on that location counts as a fence for it.
  Offset last_read_at = 0;
  Observed last_read;
  /// The latest release fence of each scope, unless a later one is as wide.
  boost::container::small_vector<Release, 1> fences;
  std::optional<std::pair<Offset, Release>> last_release_store;
  bool has_acquire_fence = false;
};

class BlockOrder {
 public:
  void begin(const Task& task, const Block& block, const ordering_rules& rules);
  /// From here on, those of the block's accesses that no write has offered are dead ends.
  void mark_finished() const { history.update(serial_, offered_until_, true); }
  /// All that the block's threads have come to know.
  [[nodiscard]] Clock learned() const;
  void drop_clocks();

  void enter(ThreadIndex thread) {
    thread_ = thread;
    time_stamp_ = me().time <= phase_start_ ? phase_stamp_ : stamps_at(me().time);
  }
  /// Threads from this one on are at the start of the phase. Between them, `enter` changes only `running_thread`.
  [[nodiscard]] ThreadIndex first_unsynchronized() const { return first_unsynchronized_; }
  ThreadIndex& running_thread() { return thread_; }
  [[nodiscard]] PerSpace<Record> phase_stamp() const { return phase_stamp_; }

  [[nodiscard, gnu::always_inline]] Epoch now() const { return {serial_, std::max(me().time, phase_start_), thread_}; }

  [[nodiscard]] Serial serial() const { return serial_; }
  [[nodiscard]] Time phase_start() const { return phase_start_; }
  [[nodiscard]] Record stamp(Space space) const { return time_stamp_[space] | Record{thread_} << kThreadShift; }
  /// Records from this one on were made by the block, or are in global memory.
  [[nodiscard]] Record first_record(Space space) const { return space == Space::shared ? shared_base_ : 1; }
  [[nodiscard]] bool ran_out_of_serials() const { return ran_out_of_serials_; }

  /// The record, or every member of the set, belongs to a task or a phase that is over.
  [[nodiscard]] bool is_stale(Space space, Record record) const { return record < stale_below_[space]; }
  /// A quick and partial test that the record precedes every thread of the block.
  [[nodiscard]] bool is_settled(Space space, Record record) const {
    return is_stale(space, record) ||
           (space == Space::global && record - lap_start_ < lap_settled_span_ && !is_set(record));
  }
  // These are expanded in place, since a struct with padding is returned through memory, which stalls the caller.
  [[nodiscard, gnu::always_inline]] Epoch epoch_of(Space space, Record record) const {
    if (space == Space::global) return history.epoch_of(record);
    return {serial_, static_cast<Time>((record - shared_base_) >> kTickShift), thread_of(record)};
  }
  [[nodiscard, gnu::always_inline]] Seat seat_of(const Epoch& epoch) const {
    const Task* task = task_->owns(epoch.block) ? task_ : live_tasks().owner_of(epoch.block);
    return {epoch.block, block_->warp_of(epoch.thread), task != nullptr && task->kind == TaskKind::host};
  }
  /// A quick and partial test, for a record of global memory.
  [[nodiscard, gnu::always_inline]] bool is_dead_end_in_task(Record record) const {
    const Serial serial = serial_of(record);
    return task_->owns(serial) && history.is_dead_end({serial, time_in_lap(record), 0});
  }

  /// Whether the event happens before what the thread does next.
  [[nodiscard]] bool precedes(const Epoch& event, ThreadIndex thread) const;
  /// Whether the event precedes every thread of the block.
  [[nodiscard]] bool precedes_block(const Epoch& event) const;
  /// Whether all that will ever be ordered after `kept` is also ordered after `dropped`.
  [[nodiscard]] bool outlasts(const Epoch& kept, const Epoch& dropped) const;
  /// The atomic or fence that would have ordered the event before the thread, had its scope been wider; or 0.
  [[nodiscard]] SiteId narrow_scope_behind(const Epoch& event, ThreadIndex thread) const;
  /// A read in the block that saw the event's release, but that no acquire followed; or 0.
  [[nodiscard]] SiteId unacquired_read_of(const Epoch& event) const;
  [[nodiscard]] bool may_be_released(const Epoch& event) const;

  [[nodiscard]] const ThreadSync* sync_of(ThreadIndex thread) const { return threads_[thread].sync; }
  [[nodiscard]] bool has_fenced() const { return me().sync != nullptr && !me().sync->fences.empty(); }
  /// Whether a write by the running thread would offer anything, even if it is relaxed.
  [[nodiscard]] bool has_standing_release() const {
    return has_synchronized_ && (has_fenced() || (me().sync != nullptr && me().sync->last_release_store));
  }
  [[nodiscard]] bool has_synchronized() const { return has_synchronized_; }
  /// Whether a barrier or a `__syncwarp` would pass acquired knowledge on.
  [[nodiscard]] bool has_private_knowledge() const { return has_private_knowledge_; }
  /// Whether a barrier has done so.
  [[nodiscard]] bool has_acquired_as_block() const { return has_acquired_as_block_; }

  void barrier_passed();
  void warp_synchronized(unsigned warp, abi::lane_mask lanes);
  void fence(const Meaning& meaning, SiteId site);
  /// The running thread reads a location that holds `publication`, which may be null.
  void read(Offset offset, const Publication* publication, const Meaning& meaning, SiteId site);
  /// The running thread writes a location. A release ends its epoch.
  void write(Offset offset, Publication& publication, const Meaning& meaning, SiteId site);

 private:
  struct ThreadOrder {
    Time time;                ///< or the start of the phase, if that is later
    Time released_until;      ///< its accesses below this time are covered by a release of its own
    Time synchronized_until;  ///< or by a `__syncwarp`
    ThreadSync* sync;
  };
  struct WarpOrder {
    Time floor;  ///< every lane knows what the warp did below this time
    Time released_until;
  };

  PerSpace<Record> stamps_at(Time time);
  [[nodiscard]] const ThreadOrder& me() const { return threads_[thread_]; }
  void start_phase(Time time);
  ThreadSync& sync(ThreadIndex thread);
  void acquire(const Knowledge& learned);
  Release release(scope reach, SiteId site);
  [[nodiscard]] bool clock_covers(const Clock& clock, const Epoch& event) const;
  [[nodiscard]] bool is_sealed(const Epoch& event) const;

  PerSpace<Record> time_stamp_{};
  PerSpace<Record> phase_stamp_{};
  PerSpace<Record> stale_below_{};
  Record lap_start_ = 0;
  Record lap_settled_span_ = 0;
  Record shared_base_ = Record{1} << kTickShift;

  ThreadIndex thread_ = 0;
  ThreadIndex first_unsynchronized_ = 0;
  Serial serial_ = 0;
  Time phase_start_ = 0;
  Time latest_ = 0;
  Time released_until_ = 0;
  Time offered_until_ = 0;
  bool has_private_knowledge_ = false;
  bool has_acquired_as_block_ = false;
  bool has_synchronized_ = false;  ///< other than by barriers
  bool ran_out_of_serials_ = false;

  const Task* task_ = nullptr;
  const Block* block_ = nullptr;
  const ordering_rules* rules_ = nullptr;
  Knowledge known_;  ///< to every thread of the block
  std::vector<ThreadOrder> threads_;
  std::array<WarpOrder, kMaxWarps> warps_{};
  std::vector<ThreadSync> syncs_;
  boost::container::small_vector<Serial, 4> laps_;
};

}  // namespace warpcheck::sim
