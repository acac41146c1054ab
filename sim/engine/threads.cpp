// Which thread of a block runs, and the ways in which a thread waits.
#include <utility>

#include "sim/engine/warp.hpp"
#include "sim/engine/worker.hpp"

namespace warpcheck::sim {

void Worker::fiber_main() {
  const abi::bound_kernel& kernel = warpcheck_running.thread->block->launch->plan().kernel;
  kernel.run(kernel.closure);
}

inline void Worker::enter(Thread& thread, Block& block) {
  warpcheck_running.thread = &thread;
  warpcheck_thread_index = thread.position;
  if (thread.index < block.routine_entry.lowest) [[unlikely]] {
    block.observer->thread_entered(thread);
    return;
  }
  const std::uint64_t own = std::uint64_t{thread.index} << kThreadShift;
  warpcheck_running.stamp = {block.routine_entry.stamp[Space::shared] | own,
                             block.routine_entry.stamp[Space::global] | own};
  *warpcheck_running.observed_thread = thread.index;
}

Thread* Worker::successor_of(Thread& thread) {
  const Block& block = *thread.block;
  warpcheck_running.sweep_goal = thread.index >= block.routine_entry.lowest ? block.sweep.goal : 0;
  // A step of the sweep looks two threads ahead.
  warpcheck_running.sweep_end = &block.threads.back() - 1;
  return &thread + 1;
}

std::uint64_t Worker::switch_from(Context* suspended, Thread* next) noexcept {
  ++events_;
  if (next == nullptr) return suspended == &home_ ? 0 : warpcheck_switch_context(suspended, home_, 0);
  if (!next->fiber) next->fiber = fibers_.take();
  warpcheck_running.stack_low = next->fiber.stack_low;
  enter(*next, *next->block);
  return suspended == &next->fiber.context ? next->result
                                           : warpcheck_switch_context(suspended, next->fiber.context, next->result);
}

Thread* Worker::next_thread(Block& block) {
  if (block.ready.empty()) [[unlikely]] {
    return next_after_waits(block);
  }
  if (chooser_ == nullptr) [[likely]] {
    return block.ready.pop_front();
  }
  const auto chosen = static_cast<unsigned>(chooser_->choose(Choice::thread, block.ready.size()));
  return chosen == 0 ? block.ready.pop_front() : block.ready.take(chosen);
}

[[gnu::noinline]] Thread* Worker::next_after_waits(Block& block) {
  if (!block.postponed.empty()) {
    block.observer->perform_postponed();
    block.wake(block.postponed);
  } else if (block.gathering > 0) {
    release_gathered_lanes(block);
  } else if (block.in_step > 0) {
    release_lanes_in_step(block);
  } else if (block.live > 0 && block.polling.empty()) {
    break_up_stuck_warp_call(block);
  }
  return block.ready.empty() ? nullptr : next_thread(block);
}

void Worker::pause(Thread& thread, ThreadState state, Pc pc) {
  Block& block = *thread.block;
  block.end_sweep(thread);
  thread.state = state;
  thread.waits_at = pc;
  if (state == ThreadState::polling) block.polling.push_back(thread.index);
  block.observer->thread_interrupted();
  switch_from(&thread.fiber.context, next_thread(block));
}

void Worker::spin(Thread& thread, Pc pc, const SpinWatch& watch) {
  if (!watch.still_repeats()) progressed_ = true;
  Watches& watches = thread.block->watches_of(thread);
  watches.ticks = 0;
  if (proving_) {
    if (launch_->shows_deadlock_) thread.block->observer->thread_is_stuck();
    watches.provably_stuck = watches.machine_states.repeats(digest_of_caller_state(pc, thread.fiber.stack_top()));
  }
  pause(thread, ThreadState::polling, pc);
}

void Worker::step_aside(Thread& thread, Pc pc) {
  progressed_ = invited_ = true;
  pause(thread, ThreadState::polling, pc);
}

void Worker::tick(Thread& thread, Pc pc, std::uint64_t sample) {
  // A waiting thread that the watches miss still gives way after this many quanta: soon if it uses atomics.
  constexpr std::uint32_t kPollerTicks = 256;
  constexpr std::uint32_t kPlainTicks = 16384;

  Block& block = *thread.block;
  const std::int32_t quantum = chooser_ == nullptr ? kQuantum : 1;
  events_ += static_cast<std::uint64_t>(quantum);
  beat();
  if (events_ > launch_->plan().event_limit) launch_->abandon();
  if (launch_->stop_.load(std::memory_order_relaxed) == Launch::Stop::abandoned) abandon_launch();

  Watches& watches = block.watches_of(thread);
  const bool polls = sample == 0;
  if (!polls && watches.plain_samples.repeats(mix(pc, sample))) {
    spin(thread, pc, watches.plain_samples);
  } else if (++watches.ticks >= (polls ? kPollerTicks : kPlainTicks)) {
    watches.ticks = 0;
    step_aside(thread, pc);
  } else if (chooser_ != nullptr && chooser_->choose(Choice::preempt, 2) == 1) {
    block.ready.push_back(thread);
    block.observer->thread_interrupted();
    switch_from(&thread.fiber.context, chooser_->choose(Choice::leave_block, 2) == 1 ? nullptr : next_thread(block));
  }
  warpcheck_running.budget = quantum - 1;
}

std::uint64_t Worker::read_clock(Thread& thread, Pc pc) {
  constexpr std::uint64_t kCyclesPerReading = 1000;
  progressed_ = true;
  if (--warpcheck_running.budget < 0) tick(thread, pc, 0);
  return events_ += kCyclesPerReading;
}

void Worker::abandon_launch() {
  launch_->abandon();
  Context abandoned = nullptr;
  switch_from(&abandoned, nullptr);
  std::unreachable();
}

[[gnu::flatten]] void Worker::end_thread(Thread& thread) noexcept {
  Block& block = *thread.block;
  let_access_land(thread);
  progressed_ = true;
  const std::uintptr_t stack_low = std::exchange(thread.fiber.stack_low, 0);
  Thread* next = nullptr;
  if (!block.sweeps_to(thread, Block::Sweep::kExit)) {
    exit_thread(thread, block);
    next = next_thread(block);
  } else if (&thread != &block.threads.back()) {
    next = successor_of(thread);
  } else {
    block.live = 0;
  }
  if (next == nullptr || next->fiber) {
    switch_from(fibers_.park(stack_low), next);
    return;
  }
  next->fiber.stack_low = stack_low;
  enter(*next, block);
  if (block.may_sprint && block.sweep.is_on && block.postponed.empty()) {
    warpcheck_sprint_width = block.shape.x;
    warpcheck_running.sweep_goal = 0;
  }
}

bool Worker::sprint_into_next_block(Block& block) {
  if (claim_.empty() || !waiting_.empty() || runnable_.size() > 1 || launch_->stopped()) return false;
  ++finished_blocks_;
  take_next_of_claim(block);
  block.forget_watches();
  block.observer_lags = progressed_ = true;
  warpcheck_block_index = block.position;
  warpcheck_thread_index = {};
  beat();
  return true;
}

void Worker::end_sprint() {
  constexpr int kWorthStarting = 8;
  warpcheck_sprint_width = 0;
  Thread& first = *warpcheck_running.thread;
  Block& block = *first.block;
  Thread& running = block.threads[rank_in(block.shape, warpcheck_thread_index)];
  block.may_sprint = block.observer_lags || running.index - first.index >= kWorthStarting;
  if (std::exchange(block.observer_lags, false)) {
    block.observer->block_ended();
    warpcheck_running.observer = block.observer = &block.launch->observer().block_started(block);
  }
  std::swap(running.fiber.stack_low, first.fiber.stack_low);
  enter(running, block);
}

void Worker::exit_thread(Thread& thread, Block& block) {
  thread.state = ThreadState::exited;
  Warp& warp = block.warps[thread.warp];
  warp.live &= ~(abi::lane_mask{1} << thread.lane);
  if (warp.in_call != 0) complete_warp_calls(block, thread.warp);
  --block.live;
  if (block.live == block.at_barrier && block.live > 0) release_barrier(block);
}

[[gnu::noinline]] void Worker::release_barrier(Block& block) {
  block.yes_votes_at_release = std::exchange(block.yes_votes, 0);
  block.barrier_pc = 0;
  block.at_barrier = 0;
  block.first_at_barrier = nullptr;
  // A loop around a barrier can count its rounds in any thread, which leaves a wait unproved.
  warpcheck_running.stored = true;
  block.observer->barrier_passed();
  if (chooser_ != nullptr || block.live < block.threads.size()) {
    for (Thread& thread : block.threads) {
      if (thread.state != ThreadState::at_barrier) continue;
      thread.state = ThreadState::ready;
      block.ready.push_back(thread);
    }
    return;
  }
  if (block.sweep.is_on) {
    events_ += block.live;
  } else {
    for (Thread& thread : block.threads) thread.state = ThreadState::ready;
  }
  block.start_sweep();
}

[[gnu::flatten]] void Worker::block_barrier(Thread& thread, Pc pc) noexcept {
  Block& block = *thread.block;
  Thread* next = nullptr;
  if (!block.sweeps_to(thread, pc)) {
    thread.state = ThreadState::at_barrier;
    thread.waits_at = pc;
    if (block.first_at_barrier == nullptr) {
      block.first_at_barrier = &thread;
      block.barrier_pc = pc;
    }
    if (block.barrier_pc != pc) block.observer->barriers_differ(*block.first_at_barrier, thread);
    if (++block.at_barrier == block.live) release_barrier(block);
  } else if (&thread != &block.threads.back()) {
    next = successor_of(thread);
  } else {
    release_barrier(block);
  }
  switch_from(&thread.fiber.context, next != nullptr ? next : next_thread(block));
}

unsigned Worker::block_vote(Thread& thread, Pc pc, bool vote) noexcept {
  thread.block->yes_votes += vote ? 1 : 0;
  block_barrier(thread, pc);
  return thread.block->yes_votes_at_release;
}

[[gnu::flatten]] std::uint64_t Worker::postpone(Thread& thread) noexcept {
  Block& block = *thread.block;
  if (&thread == &block.threads.back()) block.end_sweep(thread);
  if (block.postponed.empty()) block.observer->thread_interrupted();
  block.postpone(thread);
  return switch_from(&thread.fiber.context, block.sweep.is_on ? successor_of(thread) : next_thread(block));
}

[[gnu::flatten]] std::uint64_t Worker::warp_collective(Thread& thread, Pc pc, abi::warp_operation op,
                                                       abi::lane_mask mask) noexcept {
  Block& block = *thread.block;
  block.end_sweep(thread);
  const abi::lane_mask own_lane = abi::lane_mask{1} << thread.lane;
  WarpCall& mine = block.warp_calls[thread.index];
  thread.waits_at = pc;
  mine.op = op;
  mine.omits_caller = (mask & own_lane) == 0;

  mine.mask = mine.omits_caller ? own_lane : mask;
  if (mine.omits_caller) block.observer->mask_omits_caller(thread, mask);
  thread.state = ThreadState::in_warp_call;
  Warp& warp = block.warps[thread.warp];
  if (warp.in_call == 0) block.observer->thread_interrupted();
  warp.in_call |= own_lane;
  if ((mine.mask & warp.live & ~warp.in_call) == 0) complete_warp_call(block, thread);
  return switch_from(&thread.fiber.context, next_thread(block));
}

void Worker::keep_step(Thread& thread, Pc pc, bool orders) {
  Block& block = *thread.block;
  WarpCall& place = block.warp_calls[thread.index];
  // An access is in the same frame as the basic block that holds it.
  if (!orders) place.value = thread.fiber.stack_top() - reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  place.argument = orders ? 1 : 0;
  ++block.in_step;
  pause(thread, ThreadState::in_step, pc);
}

abi::lane_mask Worker::active_lanes(Thread& thread, Pc pc) {
  ++thread.block->gathering;
  pause(thread, ThreadState::gathering, pc);
  return thread.result;
}

}  // namespace warpcheck::sim
