#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <span>
#include <vector>

#include "sim/engine/home_thread.hpp"
#include "sim/engine/launch.hpp"
#include "sim/engine/running.hpp"

namespace warpcheck::sim {

/// Runs blocks on one core. A thread runs until it exits or has to wait; only then does it cost a fiber.
class alignas(kCacheLine) Worker {
 public:
  /// The accesses between two ticks. A prime, so that the samples of a loop fall on each of its accesses in turn.
  static constexpr std::int32_t kQuantum = 1021;

  Worker();

  /// Makes what a block of the usual size will need.
  void prepare();

  // For the launch.
  void assign(Launch& launch, std::uint16_t index);
  /// Drops whatever is still resident.
  void dismiss();
  /// Runs until the launch has nothing left for this worker, or stops.
  void work();
  /// Where it works beside others, unless `kFibersMayMove`.
  HomeThread& home_thread() { return home_thread_; }

  enum class Poll : std::uint8_t { progressed, waiting, provably_stuck };
  /// Gives every waiting thread one more turn. With `prove`, compares their machine states with earlier ones.
  Poll poll_once(bool prove);
  [[nodiscard]] bool has_work() const { return !waiting_.empty() || !runnable_.empty() || !claim_.empty(); }
  [[nodiscard]] std::span<Block* const> waiting() const { return waiting_; }
  [[nodiscard]] std::uint64_t events() const { return events_; }

  /// Changes often while the worker works, and only between accesses.
  [[nodiscard]] std::uint64_t pulse() const { return pulse_.load(); }
  /// The pulse of each worker that there has been.
  static std::vector<std::uint64_t> all_pulses();
  static bool is_working(std::uint64_t pulse) { return pulse % 2 == 1; }
  void beat() {
    // Only another worker needs the order that a locked instruction gives.
    if (launch_->plan().workers > 1) {
      pulse_ += 2;
    } else {
      pulse_.store(pulse_.load(std::memory_order_relaxed) + 2, std::memory_order_relaxed);
    }
  }
  /// Names a store that it has announced but cannot make yet, although it beats; or 0.
  void set_stalled_store(std::uint64_t store) { stalled_store_ = store; }
  [[nodiscard]] std::uint64_t stalled_store() const { return stalled_store_; }
  [[nodiscard]] Stint stint() const { return stint_.load(std::memory_order_acquire); }
  static constexpr std::uint16_t index_in(Stint stint) { return static_cast<std::uint16_t>(stint >> 2U); }

  // For the running thread.
  /// The budget of accesses has run out: may pre-empt the thread. `sample` names the access that it is about to make.
  void tick(Thread& thread, Pc pc, std::uint64_t sample);
  /// The thread made an atomic or volatile read that changed nothing. Yields if it keeps doing the same.
  void polled(Thread& thread, Pc pc, std::uint64_t observation) {
    SpinWatch& watch = thread.block->watches_of(thread).polls;
    if (watch.repeats(mix(pc, observation))) spin(thread, pc, watch);
  }
  void note_progress() { progressed_ = true; }
  /// Lets the rest of the block run, and one more block start, before the thread goes on.
  void step_aside(Thread& thread, Pc pc);
  /// Simulated time, which repeats under `--seed` and soon ends a loop that waits for it.
  std::uint64_t read_clock(Thread& thread, Pc pc);
  [[noreturn]] void abandon_launch();

  /// Returns as another thread, which has yet to start.
  void end_thread(Thread& thread) noexcept;
  void block_barrier(Thread& thread, Pc pc) noexcept;
  /// Returns the number of threads that voted yes.
  unsigned block_vote(Thread& thread, Pc pc, bool vote) noexcept;
  /// Lets the rest of the block run first, so that the observer can perform the accesses of several threads at once.
  std::uint64_t postpone(Thread& thread) noexcept;
  /// The usual cases of an exit, a barrier and a postponement, in which kernels spend much of their time.
  /// False if this is another.
  static bool sweep_past_exit();
  /// Whether the sweep is in full swing, and the next thread has a fiber or can have one at once.
  static bool can_sweep_on();
  /// If so, this leaves the running thread waiting where it is.
  static std::uint64_t sweep_on();
  /// A kernel without hooks goes from thread to thread by itself, until one needs the engine. This finds that one.
  static void end_sprint();
  /// The last thread of a sprint has ended. True if the caller has become the first of another block.
  bool sprint_into_next_block(Block& block);
  std::uint64_t warp_collective(Thread& thread, Pc pc, abi::warp_operation op, abi::lane_mask mask) noexcept;
  /// Under lock step, waits for the lanes that are behind. With `orders`, those that go on together synchronize.
  void keep_step(Thread& thread, Pc pc, bool orders);
  abi::lane_mask active_lanes(Thread& thread, Pc pc);

 private:
  // worker.cpp: which block runs.
  void move_to_this_thread();
  void start_stint();
  void take_next_of_claim(Block& block);
  bool admit();
  void run_round();
  void resume(Block& block);
  void retire(Block& block);
  [[nodiscard]] bool should_admit(unsigned fruitless_rounds);
  [[nodiscard]] bool others_have_had_a_turn() const;
  void set_busy(bool busy);

  // threads.cpp: which thread of the block runs.
  static void fiber_main();
  Thread* next_thread(Block& block);
  Thread* next_after_waits(Block& block);
  static void enter_next(Thread& next);
  /// Of the running thread in a sweep, which is not the last.
  static Thread* successor_of(Thread& thread);
  static void enter(Thread& thread, Block& block);

  /// Returns the running thread's `result` once it resumes. Null goes back to `resume`.
  std::uint64_t switch_from(Context* suspended, Thread* next) noexcept;
  void pause(Thread& thread, ThreadState state, Pc pc);
  void spin(Thread& thread, Pc pc, const SpinWatch& watch);
  void exit_thread(Thread& thread, Block& block);
  void release_barrier(Block& block);

  Launch* launch_ = nullptr;
  Chooser* chooser_ = nullptr;
  Context home_ = nullptr;
  FiberPool fibers_;
  std::uint64_t events_ = 0;
  bool progressed_ = false;
  bool invited_ = false;
  bool proving_ = false;
  bool busy_ = false;
  /// Of the launch's workers, when this one first wanted more blocks in its present wait.
  std::vector<std::uint64_t> pulses_seen_;

  Launch::Claim claim_;
  unsigned finished_blocks_ = 0;
  std::vector<Block*> runnable_;
  std::vector<Block*> waiting_;
  std::vector<Block*> spare_;
  HomeThread home_thread_;
  std::uint16_t index_ = 0;
  std::chrono::steady_clock::time_point stint_started_at_;
  std::uint64_t pulse_before_stint_ = 0;
  std::uint64_t threads_in_stint_ = 0;
  /// The kernel of the last stint that it timed, if its pulse beat often in that.
  decltype(abi::bound_kernel::run) beats_often_in_ = nullptr;
  alignas(kCacheLine) std::atomic<Stint> stint_{kNoStint};
  alignas(kCacheLine) std::atomic<std::uint64_t> pulse_{0};
  std::atomic<std::uint64_t> stalled_store_{0};
};

/// Tells the observer that the announced access has been made. Call it before anything else that a thread does.
inline void let_access_land(Thread& thread) {
  if (warpcheck_running.landing) [[unlikely]] {
    warpcheck_running.landing = false;
    thread.block->observer->access_landed();
  }
}

/// Null for the host. During a sprint `warpcheck_running.thread` lags, and is good only for finding the block.
[[gnu::always_inline]] inline Thread* current_thread() {
  if (warpcheck_sprint_width != 0 && warpcheck_running.thread != nullptr) [[unlikely]]
    Worker::end_sprint();
  return warpcheck_running.thread;
}

[[gnu::always_inline]] inline void Worker::enter_next(Thread& next) {
  constexpr std::uint64_t kOneThread = std::uint64_t{1} << kThreadShift;
  warpcheck_running.thread = &next;
  for (std::uint64_t& stamp : warpcheck_running.stamp.values) stamp += kOneThread;
  warpcheck_thread_index = next.position;
  *warpcheck_running.observed_thread = next.index;
}

[[gnu::always_inline]] inline bool Worker::sweep_past_exit() {
  Thread* thread = warpcheck_running.thread;
  if (warpcheck_running.sweep_goal != Block::Sweep::kExit || thread >= warpcheck_running.sweep_end) [[unlikely]]
    return false;
  Thread& next = thread[1];
  const std::uintptr_t stack_low = std::exchange(thread->fiber.stack_low, 0);
  enter_next(next);
  if (!next.fiber) [[likely]] {
    next.fiber.stack_low = stack_low;
    return true;
  }
  prefetch_context(thread[2].fiber.context);
  warpcheck_running.stack_low = next.fiber.stack_low;
  warpcheck_switch_context(next.block->worker->fibers_.park(stack_low), next.fiber.context, 0);
  return true;
}

[[gnu::always_inline]] inline bool Worker::can_sweep_on() {
  const Thread* thread = warpcheck_running.thread;
  return warpcheck_running.sweep_goal != 0 && thread < warpcheck_running.sweep_end &&
         (thread[1].fiber || thread->block->worker->fibers_.has_idle());
}

[[gnu::always_inline]] inline std::uint64_t Worker::sweep_on() {
  Thread* thread = warpcheck_running.thread;
  Thread& next = thread[1];
  if (!next.fiber) [[unlikely]]
    next.fiber = thread->block->worker->fibers_.take_idle();
  prefetch_context(thread[2].fiber.context);
  warpcheck_running.stack_low = next.fiber.stack_low;
  enter_next(next);
  return warpcheck_switch_context(&thread->fiber.context, next.fiber.context, 0);
}

}  // namespace warpcheck::sim
