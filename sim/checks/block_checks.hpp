// All the checks on one resident block. The methods are spread over the files named below, by job.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "sim/checks/block_order.hpp"
#include "sim/checks/foresight.hpp"
#include "sim/checks/lease.hpp"
#include "sim/checks/shadow.hpp"
#include "sim/checks/task_checks.hpp"
#include "sim/engine/running.hpp"
#include "sim/memory/atomic_operation.hpp"

namespace warpcheck::sim {

class alignas(kCacheLine) BlockChecks final : public BlockObserver {
 public:
  // block_checks.cpp: the engine's events.
  void begin(TaskChecks& task, Block& block);
  void thread_entered(Thread& thread) override;
  void thread_interrupted() override { end_simple_phase(); }
  void access_landed() override;
  void perform_postponed() override;  ///< in hot_word.cpp
  void barrier_passed() override;
  void warp_synchronized(unsigned warp, abi::lane_mask lanes) override;
  void block_ended() override;
  void thread_is_stuck() override;
  void barriers_differ(const Thread& first, const Thread& second) override;
  void mask_omits_caller(const Thread& caller, abi::lane_mask mask) override;
  void lane_never_arrives(const Thread& caller, const Thread& absent) override;
  std::uint64_t absent_lane_value(const Thread& caller) override;

  [[nodiscard]] TaskChecks& task() const { return *task_; }
  [[nodiscard]] bool is_enabled() const { return enabled_; }
  [[nodiscard]] const BlockOrder& order() const { return order_; }
  [[nodiscard]] std::size_t kinds_of_fault() const { return tallies_.size(); }
  /// The store that waits to land may be a struct copy, which is announced before the read of its source.
  bool may_land_after_read(std::size_t size) { return std::exchange(unlanded_copy_size_, 0) == size; }
  void note_store(std::size_t size) { unlanded_copy_size_ = size; }

  /// Has to come before any other use of the range's shadow, unless the worker holds its lease.
  void approach(Offset offset, std::size_t size) const {
    if (space_of(offset) == Space::shared || !runs_on_worker()) return;
    for (Offset start = offset; start < offset + size; start += kStretch - start % kStretch) {
      const Lease found = lease_at(start).load();
      if (found != warpcheck_running.stint && found != common_ground_) [[unlikely]]
        lease_or_share(*block_, start, common_ground_);
    }
  }
  [[nodiscard]] bool is_common_ground(Offset offset) const { return lease_at(offset).load() == common_ground_; }
  /// Called now and then, between accesses.
  void limit_deferred_reads();

  // plain_access.hpp and plain_access.cpp
  /// For an aligned access of 1, 2, 4, 8 or 16 bytes.
  template <Space S, std::size_t Size, bool Writes>
  void plain_scalar(Offset offset, Pc pc);
  /// The commonest case of that, from first_access.hpp. False if it is another.
  template <Space S, Company With, std::size_t Size, bool Writes>
  bool first_scalar(Offset offset, Pc pc);
  /// The same for a struct or a copy of whole words.
  template <Space S, Company With, bool Writes>
  bool first_range(Offset offset, std::size_t size, Pc pc);
  /// Counts an access to a word of global memory that meets a write like the last that `repeats_known_race` met.
  bool repeats_last_race(Offset offset, Pc pc, bool writes);
  void plain(Offset offset, std::size_t size, Pc pc, Access access);

  // quick_update.hpp and hot_word.cpp
  /// Whether the update is one more of those that the line has been making on this word of shared memory. If so, it
  /// needs no check, and is noted as made.
  bool counts_in_shared(Offset offset, abi::atomic_form form, Pc pc);
  /// After a quick update has changed a word of shared memory.
  void start_counting(const AtomicOperation& operation, Pc pc);
  /// Whether so many threads in a row have updated this word that cores would fight over it.
  bool is_hot(Offset offset, const AtomicOperation& operation, Pc pc);
  /// The same, where others are postponed already. The operand must not be 0.
  [[nodiscard]] bool joins_postponed(Offset offset, abi::atomic_form form, Pc pc) const {
    return pc == hot_word_.pc && offset == hot_word_.offset && form == hot_word_.form && updates_order_nothing();
  }
  /// Makes an update of the hot word together with those of the block's other threads.
  std::uint64_t update_together(abi::atomic_form form, std::uint64_t operand, Pc pc) noexcept;
  /// For a relaxed update that meets only its own kind. Empty if it is not one.
  template <Space S, Company With, class Word>
  std::optional<Word> quick_update(Offset offset, const AtomicOperation& operation, Pc pc);

  // strong_access.cpp
  std::uint64_t atomic(Offset offset, const AtomicOperation& operation, Pc pc);
  /// The program uses what the last atomic returned.
  void result_used() {
    if (!enabled_) return;
    const Epoch now = order_.now();
    Observation& read = last_strong_read_;
    if (read.thread != now.thread) {
      last_atomic_was_split_ = false;
      const Observation own{last_together_.offset, last_together_.version, now.time, now.thread, last_together_.site};
      if (own.site != 0) observations_[observation_count_++ % kObservations] = own;
      read = own;
      return;
    }
    if (read.site == 0) {
      read = {read.offset, version_at(read.offset), now.time, now.thread, site_of(shared_counting_.record)};
    } else if (std::exchange(last_atomic_was_split_, false)) {
      split_updates_.pop_back();
    }
    if (read.site != 0) observe();
  }
  /// Lets other threads run between an atomic and the use of its result.
  template <class Pause>
  void keeping_last_read(Pause pause) {
    const Observation read = last_strong_read_;
    pause();
    last_strong_read_ = read;
    last_atomic_was_split_ = false;
  }
  void volatile_access(Offset offset, std::size_t size, bool writes, Pc pc);
  void fence(memory_order order, scope reach, Pc pc);

  // memory_faults.cpp
  void free_from_heap(void* address, Pc pc);
  void report_local_overrun(std::ptrdiff_t index, std::size_t length, const char* name, Pc pc);
  void report_misaligned(Offset offset, std::size_t size, Pc pc, Access access);
  /// For an address that is neither simulated memory nor the thread's own.
  void report_invalid_pointer(std::uintptr_t address, Pc pc, Access access);

  /// Counts one occurrence of a fault, and describes it if it is the launch's first.
  template <class Describe>
  Fault& note(const FaultKey& key, Describe describe) {
    Tally* tally = find_tally(key);
    if (tally == nullptr) tally = &add_tally(key, describe);
    ++tally->count;
    return *tally->fault;
  }

 private:
  struct Tally {
    FaultKey key;
    Fault* fault;
    std::uint64_t count;
  };
  struct DeferredRead {
    Cell cell;
    Record record;
  };
  /// A strong read whose result was used, which orders the writes that it saw.
  struct Observation {
    Offset offset;
    Control version;
    Time time;
    ThreadIndex thread;
    SiteId site;
  };
  /// A store whose value will say how bad its race with another is, or a volatile access.
  struct Landing {
    Event store{};
    std::array<std::byte, 64> before{};
    std::int32_t budget = 0;
    std::optional<Record> rival;
    bool rival_lands_later = false;  ///< and will compare the values then
    bool is_being_graded = false;
    std::unique_lock<SpinLock> value_lock;
    std::optional<WordLock> word_lock;
  };
  /// A set that was found to precede a thread, or the whole block.
  struct ClearedSet {
    Record set;
    ThreadIndex thread;
    Space space;
  };
  static constexpr ThreadIndex kWholeBlock = UINT16_MAX;

  // block_checks.cpp
  void publish_stamps() const;
  void expect_landing(const Event& access);
  void tell_journal(Journal::Entry entry, std::optional<ThreadIndex> thread = {}) const;
  void start_simple_phase() {
    phase_is_simple_ = true;
    block_->end_routine();
    shared_counting_ = {};
  }
  void end_simple_phase() {
    phase_is_simple_ = false;
    block_->end_routine();
    end_shared_counting();
  }
  void end_shared_counting() { shared_counting_ = {.is_over = true}; }
  Tally* find_tally(const FaultKey& key) {
    const auto found = std::ranges::find(tallies_, key, &Tally::key);
    return found == tallies_.end() ? nullptr : &*found;
  }

  Tally& add_tally(const FaultKey& key, const std::function<finding()>& describe);
  [[nodiscard]] bool runs_on_worker() const { return block_->launch != nullptr; }

  // first_access.hpp
  /// In shared memory, it has to be the block's own too.
  template <Space S>
  [[nodiscard]] bool is_in_one_stretch(Offset offset, std::size_t size) const {
    return offset % kStretch + size <= kStretch && (S == Space::global || offset - slot_ < kSlotSize);
  }
  /// For a range that `Cells` can hold.
  template <Space S, Company With, std::size_t Size, bool Writes>
  bool first_access(Offset offset, Record mine);
  template <Space S, Company With, std::size_t Size>
  bool first_read(Offset offset, Record mine);
  template <Space S, Company With, std::size_t Size>
  bool first_write(Offset offset, Record mine);

  // plain_access.hpp and plain_access.cpp
  template <Space S>
  bool quick_read(Cell cell, WordState state, bool filled, Pc pc, Access access);
  template <Space S>
  bool quick_write(Cell cell, WordState state, Pc pc, Access access);
  template <Space S, bool Writes>
  bool quick_word(Offset offset, std::size_t size, Pc pc, Access access);
  /// Returns how many bytes, from the start, were quick.
  template <Space S, bool Writes>
  std::size_t quick_words(Offset offset, std::size_t size, Pc pc, Access access);
  /// Counts a plain access to a word of global memory as one more case of a race that has been met often.
  bool repeats_known_race(Offset offset, Pc pc, Access access);
  std::size_t quick_start(Offset offset, std::size_t size, Pc pc, Access access);
  void check_from(Offset start, const Event& event, Pc pc, Access access);
  template <Space S>
  bool record_read(Cell cell, Record found, Pc pc, Access access, Record mark);
  void slow_read(const Event& event, Cell cell, Pc pc);
  void slow_write(const Event& event, Cell cell);
  void await_value(const Event& store);
  void compare_racing_values();

  // quick_update.hpp
  [[nodiscard]] bool updates_order_nothing() const {
    return !enabled_ || (allows_quick_updates_ && !order_.has_standing_release());
  }
  template <Space S>
  bool only_updates_conflict(Offset word) const;

  // hot_word.cpp
  /// False unless a record that is already there stands for all the postponed updates.
  template <class Apply>
  bool update_without_record(Apply apply_all);

  // sets.cpp
  [[nodiscard]] const SetNode& node_of(Space space, Record set) const {
    return (space == Space::shared ? shared_nodes_.data() : global_nodes_)[node_index_of(set)];
  }
  /// Calls `visit` with each member that may still matter, until it returns false.
  template <class Visit>
  void for_each_member(Space space, Record set, Visit visit) const {
    for (; is_set(set) && !order_.is_stale(space, set); set = node_of(space, set).rest) {
      const Record member = node_of(space, set).member;
      if (!order_.is_stale(space, member) && !visit(member)) return;
    }
    if (!order_.is_stale(space, set)) visit(set);
  }
  /// Whether the record outlasts an access that the running thread makes now.
  [[nodiscard, gnu::always_inline]] bool stands_for_running_thread(Space space, Record record) const {
    if (is_set(record)) return false;
    if (((record ^ order_.stamp(space)) & (phase_is_simple_ ? kTickMask : kSameEpochMask & ~kMarkBit)) == 0)
      return true;
    return (space == Space::global && order_.is_dead_end_in_task(record)) ||
           order_.outlasts(order_.epoch_of(space, record), order_.now());
  }
  [[nodiscard]] bool is_irregular(Space space, Record record) const;
  [[nodiscard]] bool conflicts_with_as_much(Space space, Record kept, Record dropped) const;
  Record with_member(Space space, Record set, Record member);
  /// The one member that stands for the whole set, if there is one; otherwise the set.
  [[nodiscard]] Record summary_of(Record set) const;
  Record make_node(Space space, Record member, Record rest);
  void defer_read(Space space, Cell cell, Record record);
  void settle_deferred(Space space);
  void settle_deferred() {
    settle_deferred(Space::shared);
    settle_deferred(Space::global);
  }
  void settle_if_marked(Offset offset, std::size_t size);

  // races.cpp
  /// Reports the members of `earlier` that race with the event. True if there are any.
  bool check_against(const Event& event, Record earlier);
  std::optional<severity> check_member(const Event& event, Record member, const Epoch& epoch);

  [[nodiscard]] bool has_observed_latest(const Event& event) const;
  void note_race(const Event& event, Record member, finding_kind kind, severity level, SiteId culprit);
  [[nodiscard]] const Observation* hand_off_attempt(const Event& event, const Epoch& earlier) const;

  // strong_access.cpp
  bool prepare_strong(Offset offset, std::size_t size, Pc pc, Access access);
  void check_volatile(Offset offset, std::size_t size, bool writes, Pc pc);
  struct Performed {
    std::uint64_t found = 0;
    bool changed = false;
    SiteId site = 0;  ///< 0 if it was not checked
  };
  /// Checks and makes an atomic, with no pause.
  Performed perform(Offset offset, const AtomicOperation& operation, Pc pc);
  void check_strong(Offset offset, std::size_t size, SiteId site, const Meaning& meaning,
                    const StaleValues::Version* stale);
  /// Returns the older version that a load gets in place of `found`, if any.
  const StaleValues::Version* track_versions(Offset offset, const AtomicOperation& operation, std::uint64_t found);
  void record_strong(const Event& event, Cell cell, bool writes);
  Publication& publication_at(Offset offset);
  void observe() {
    // Threads that poll make the same observation again and again.
    const Observation& last = observations_[(observation_count_ - 1) % kObservations];
    if (observation_count_ > 0 && last.offset == last_strong_read_.offset &&
        last.version == last_strong_read_.version && last.thread == last_strong_read_.thread) {
      return;
    }
    observations_[observation_count_++ % kObservations] = last_strong_read_;
  }
  /// The latest observation that precedes the event and meets the condition; null if there is none.
  template <class Condition>
  const Observation* find_observation(const Event& event, Condition condition) const {
    for (std::size_t age = 1; age <= std::min(observation_count_, kObservations); ++age) {
      const Observation& seen = observations_[(observation_count_ - age) % kObservations];
      if (condition(seen) && order_.precedes({order_.serial(), seen.time, seen.thread}, event.epoch.thread))
        return &seen;
    }
    return nullptr;
  }
  OpenLoad* open_load_at(Offset offset);
  /// The thread's last load, if this one would only repeat it.
  const OpenLoad* unchanged_load(Offset offset, Access load, Pc pc);
  void open_load(Offset offset, std::uint64_t value, SiteId site);
  void invite_overtaking(const OpenLoad& load, Access update, Pc pc);
  void pause_for_probe(SiteId site, bool after_load, Pc pc);
  void finish_probe();

  // memory_faults.cpp
  /// The allocation that holds the access; null, after a report, if none does.
  const Allocation* locate(Offset offset, std::size_t size, Pc pc, Access access);
  void check_initialized(Offset offset, std::size_t size, Pc pc, Access access);

  BlockOrder order_;
  TaskChecks* task_ = nullptr;
  Block* block_ = nullptr;
  Offset slot_ = 0;
  Lease common_ground_ = 0;
  bool enabled_ = true;
  /// Each thread that has run in this phase ran to its end without a pause, a release or an acquire.
  bool phase_is_simple_ = true;

  bool allows_quick_updates_ = false;
  /// The line that last made a quick update in shared memory, while every access to that in the phase has been quick.
  struct {
    Pc pc = 0;
    abi::atomic_form form{};
    Record record = 0;
    bool is_over = false;
  } shared_counting_;
  struct {
    Offset offset = 0;
    std::int32_t streak = 0;
    /// Of the updates that are postponed, if any are.
    Pc pc = 0;
    abi::atomic_form form{};
  } hot_word_;
  Observation last_together_{};
  Foresight foresight_;
  /// For reads and for writes, the last race that `repeats_known_race` counted.
  struct KnownRace {
    static constexpr Record kMask = ~(kThreadMask | kMarkBit);
    Pc pc = 0;
    Record write = 0;
    std::size_t tally = 0;
  };
  std::array<KnownRace, 2> known_races_{};
  std::size_t unlanded_copy_size_ = 0;

  SetNode* global_nodes_ = node_pool().nodes();
  std::uint32_t next_node_ = 0;
  std::vector<SetNode> shared_nodes_;
  struct RecentNode {
    Record member, rest, set;
    Space space;
  };
  std::array<RecentNode, 16> recent_nodes_{};
  std::array<ClearedSet, 8> cleared_sets_{};
  PerSpace<std::vector<DeferredRead>> deferred_;
  std::array<std::uint32_t, 256> deferred_filter_{};

  std::unordered_map<Offset, Publication> shared_publications_;

  /// Enough for every thread of a block to keep its last few.
  static constexpr std::size_t kObservations = 4096;
  std::unique_ptr<Observation[]> observations_ = std::make_unique_for_overwrite<Observation[]>(kObservations);
  std::size_t observation_count_ = 0;
  /// `counts_in_shared` leaves out the site and what follows from it. After `update_together` it is another thread's.
  Observation last_strong_read_{};
  std::vector<std::array<OpenLoad, 2>> open_loads_;
  std::vector<SplitUpdate> split_updates_;
  bool last_atomic_was_split_ = false;
  Journal* journal_ = nullptr;
  StaleLoadProbe* probe_ = nullptr;
  StaleValues* stale_values_ = nullptr;

  Landing landing_;
  std::vector<Tally> tallies_;
  Serial previous_task_ = 0;
  std::array<const Allocation*, 4> recent_allocations_{};
  /// The variables whose shadow has been opened in this slot, at their places in the arena.
  std::vector<Allocation> open_shared_;
};

/// The checks on the GPU thread that this OS thread is running.
inline BlockChecks& running_checks() { return static_cast<BlockChecks&>(*warpcheck_running.observer); }

}  // namespace warpcheck::sim
