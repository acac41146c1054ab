#include "sim/checks/block_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "sim/checks/debugger.hpp"
#include "sim/checks/describe.hpp"
#include "sim/engine/worker.hpp"
#include "sim/report/render.hpp"

namespace warpcheck::sim {

void BlockChecks::begin(TaskChecks& task, Block& block) {
  task_ = &task;
  block_ = &block;
  slot_ = block.slot;
  common_ground_ = common_ground(task.task().first_serial);
  enabled_ = task.settings().enabled;
  start_simple_phase();
  allows_quick_updates_ = enabled_ && !task.rules().every_atomic_synchronizes;
  order_.begin(task.task(), block, task.rules());
  if (std::exchange(previous_task_, task.task().first_serial) != task.task().first_serial) {
    for (const Allocation& variable : open_shared_) close_range(variable.offset, variable.size);
    open_shared_.clear();
    next_node_ = 0;
    tallies_.clear();
    known_races_ = {};
    hot_word_ = {};
  }
  hot_word_.pc = 0;
  last_together_ = {};
  recent_allocations_ = {};
  recent_nodes_ = {};
  cleared_sets_ = {};
  journal_ = task.journal();
  Trial* trial = task.trial();
  probe_ = trial != nullptr && trial->stale_load && trial->stale_load->block_number == block.number
               ? &*trial->stale_load
               : nullptr;
  stale_values_ = trial != nullptr && trial->stale_values ? &*trial->stale_values : nullptr;
}

void BlockChecks::publish_stamps() const {
  if (!runs_on_worker()) return;
  warpcheck_running.stamp = {order_.stamp(Space::shared), order_.stamp(Space::global)};
  warpcheck_running.read_match = !enabled_ ? 0 : phase_is_simple_ ? kSamePhaseMask : kSameEpochMask;
  warpcheck_running.write_match = enabled_ ? kSameEpochMask : 0;
}

[[gnu::flatten]] void BlockChecks::thread_entered(Thread& thread) {
  if (probe_ != nullptr) [[unlikely]] {
    finish_probe();
  }
  order_.enter(thread.index);
  publish_stamps();
  block_->end_routine();
  warpcheck_running.observed_thread = &order_.running_thread();
  if (probe_ == nullptr && thread.index >= order_.first_unsynchronized())
    block_->routine_entry = {order_.first_unsynchronized(), order_.phase_stamp()};
}

void BlockChecks::tell_journal(Journal::Entry entry, std::optional<ThreadIndex> thread) const {
  entry.block = block_;
  entry.thread = {order_.serial(), thread.value_or(order_.now().thread)};
  if (entry.kind >= Journal::Entry::Kind::block_barrier) entry.barrier = block_->threads[entry.thread.thread].waits_at;
  const OutsideKernel keeping;
  journal_->add(entry);
}

void BlockChecks::expect_landing(const Event& access) {
  landing_.store = access;
  std::memcpy(landing_.before.data(), address_of(access.offset), access.size);
  // With no budget, the next hook calls in.
  landing_.budget = std::exchange(warpcheck_running.budget, 0);
  warpcheck_running.landing = true;
  warpcheck_running.sweep_goal = 0;
}

void BlockChecks::access_landed() {
  warpcheck_running.budget = landing_.budget;
  if (landing_.rival) {
    compare_racing_values();
  } else if (sites.access(landing_.store.site).writes() &&
             std::memcmp(address_of(landing_.store.offset), landing_.before.data(), landing_.store.size) != 0) {
    block_->worker->note_progress();
  }
  landing_.word_lock.reset();
}

void BlockChecks::barrier_passed() {
  if (journal_ != nullptr) [[unlikely]] {
    tell_journal({.kind = Journal::Entry::Kind::block_barrier},
                 std::ranges::find(block_->threads, ThreadState::at_barrier, &Thread::state)->index);
  }
  if (stale_values_ != nullptr) stale_values_->drain_buffers();
  deferred_[Space::shared].clear();
  if (order_.has_private_knowledge()) settle_deferred(Space::global);
  if (!shared_nodes_.empty()) {
    shared_nodes_.clear();
    recent_nodes_ = {};
    cleared_sets_ = {};
  }
  order_.barrier_passed();
  start_simple_phase();
}

void BlockChecks::warp_synchronized(unsigned warp, abi::lane_mask lanes) {
  if (journal_ != nullptr) [[unlikely]] {
    for_each_lane(lanes & block_->warps[warp].live, [&](unsigned lane) {
      tell_journal({.kind = Journal::Entry::Kind::warp_barrier}, warp * block_->warp_size + lane);
    });
  }
  if (order_.has_private_knowledge()) settle_deferred(Space::global);
  if (stale_values_ != nullptr) stale_values_->drain_buffers();
  order_.warp_synchronized(warp, lanes);
  end_simple_phase();
}

void BlockChecks::block_ended() {
  if (probe_ != nullptr) finish_probe();
  order_.mark_finished();
  deferred_[Space::shared].clear();
  settle_deferred(Space::global);
  const Task& task = task_->task();
  if (live_tasks().runs_beside_others(task)) task_->add_acquired(order_.learned());
  if (order_.ran_out_of_serials()) task_->log().add_gap("the program ran more than 2^30 blocks");
  order_.drop_clocks();

  if (!split_updates_.empty()) task_->split_updates().add(std::exchange(split_updates_, {}));
  for (Tally& tally : tallies_) tally.fault->count += std::exchange(tally.count, 0);
  if (!shared_publications_.empty()) shared_publications_.clear();
  shared_nodes_.clear();

  observation_count_ = 0;
  open_loads_.clear();
}

BlockChecks::Tally& BlockChecks::add_tally(const FaultKey& key, const std::function<finding()>& describe) {
  const OutsideKernel describing;
  Fault& fault = task_->log().find_or_add(key, [&] {
    finding described = describe();
    for (site& place : described.sites) place.origin.events_before = journal_ == nullptr ? 0 : journal_->size();
    return described;
  });
  // A store's race is graded once it has landed, by when its thread may have left the line.
  if (task_->stops_at_faults() && key.level == severity::error && !landing_.is_being_graded)
    stop_in_debugger(key.first ^ key.second << 32U, render_finding(fault.description));
  return tallies_.emplace_back(Tally{key, &fault, 0});
}

void BlockChecks::thread_is_stuck() { stop_in_debugger(0, "this thread waits for something that no thread will do\n"); }

void BlockChecks::barriers_differ(const Thread& first, const Thread& second) {
  if (!enabled_) return;
  const auto [low, high] = std::minmax(first.waits_at, second.waits_at);
  note({finding_kind::barrier_divergence, severity::error, low, high}, [&] {
    return finding{.message = "threads of one block wait at different barriers",
                   .sites = {describe_wait(task_->task(), *block_, first, "block barrier"),
                             describe_wait(task_->task(), *block_, second, "block barrier")},
                   .help = "move the barrier out of the branch, so that every thread reaches the same call"};
  });
}

void BlockChecks::mask_omits_caller(const Thread& caller, abi::lane_mask mask) {
  if (task_->task().dialect == abi::dialect::cuda && caller.lane >= 32) {
    const OutsideKernel noting;
    task_->log().add_gap("CUDA's warp functions have 32 lanes, and this device has more: build the source as HIP");
    return;
  }
  if (!enabled_) return;
  note({finding_kind::warp_mask, severity::error, caller.waits_at}, [&] {
    return finding{.message = fmt::format("lane {} calls a warp function with the mask {:#010x}, which leaves it out",
                                          block_->lane_of(caller.index), mask),
                   .sites = {describe_wait(task_->task(), *block_, caller, "warp function")},
                   .help = "give each lane a mask that names all the lanes that make the call, its own among them"};
  });
}

void BlockChecks::lane_never_arrives(const Thread& caller, const Thread& absent) {
  if (!enabled_) return;
  note({finding_kind::warp_mask, severity::error, caller.waits_at}, [&] {
    const std::string elsewhere =
        absent.state == ThreadState::at_barrier
            ? "block barrier"
            : fmt::format("warp function, mask {:#010x}", block_->warp_calls[absent.index].mask);
    return finding{.message = fmt::format("the mask {:#010x} names lane {}, which does not make the same call",
                                          block_->warp_calls[caller.index].mask, block_->lane_of(absent.index)),
                   .sites = {describe_wait(task_->task(), *block_, caller, "warp function"),
                             describe_wait(task_->task(), *block_, absent, elsewhere)},
                   .help = "work out the mask before the branch, with __ballot_sync on its condition"};
  });
}

std::uint64_t BlockChecks::absent_lane_value(const Thread& caller) {
  if (!enabled_) return 0;
  note({finding_kind::warp_mask, severity::error, caller.waits_at, kUndefinedValue}, [&] {
    return finding{.message = "a shuffle reads from a lane that takes no part in it, which gives an undefined value",
                   .sites = {describe_wait(task_->task(), *block_, caller, "shuffle")},
                   .help = "ignore the result where the source lane is outside the mask or has exited"};
  });
  const Trial* trial = task_->trial();
  const bool probed = trial != nullptr && trial->fill && trial->fill->pc == caller.waits_at;
  return probed ? static_cast<std::uint64_t>(trial->fill->fill) * 0x0101010101010101U : 0;
}

}  // namespace warpcheck::sim
