// Which block a worker runs.
#include "sim/engine/worker.hpp"

#include <warpcheck/detail/direct_atomic.hpp>

#include <algorithm>
#include <deque>

extern "C" {
#ifdef __SANITIZE_THREAD__
void AnnotateBenignRaceSized(const char* file, int line, const volatile void* address, std::size_t size,
                             const char* why);
#endif
WARPCHECK_TLS constinit warpcheck::sim::Running warpcheck_running;
WARPCHECK_TLS warpcheck::abi::index3 warpcheck_thread_index;
WARPCHECK_TLS warpcheck::abi::index3 warpcheck_block_index;
WARPCHECK_TLS warpcheck::abi::index3 warpcheck_block_shape;
WARPCHECK_TLS warpcheck::abi::index3 warpcheck_grid_shape;
WARPCHECK_TLS unsigned warpcheck_warp_size;
WARPCHECK_TLS unsigned warpcheck_sprint_width;
WARPCHECK_TLS warpcheck::abi::direct_atomics warpcheck_direct;
}

namespace warpcheck::sim {
namespace {

/// Owns every block object, and so every slot of shared memory.
class BlockStore {
 public:
  /// Null if all slots are in use.
  Block* take() {
    const std::scoped_lock lock(mutex_);
    if (free_.empty()) {
      // Slot 0 stays empty, to catch underruns.
      if (all_.size() + 1 == kSlotCount) return nullptr;
      free_.push_back(&all_.emplace_back());
      all_.back().slot = all_.size() * kSlotSize;
    }
    Block* block = free_.back();
    free_.pop_back();
    return block;
  }
  void give_back(Block* block) {
    const std::scoped_lock lock(mutex_);
    free_.push_back(block);
  }

 private:
  std::mutex mutex_;
  std::deque<Block> all_;
  std::vector<Block*> free_;
};

/// Workers are never destroyed.
struct Roll {
  std::mutex mutex;
  std::vector<const Worker*> workers;
};

Roll& roll() {
  static auto* const all = new Roll;
  return *all;
}

BlockStore& block_store() {
  static auto* const store = new BlockStore;
  return *store;
}

}  // namespace

Worker::Worker() : fibers_(&fiber_main) {
  const std::scoped_lock lock(roll().mutex);
  roll().workers.push_back(this);
}

std::vector<std::uint64_t> Worker::all_pulses() {
  const std::scoped_lock lock(roll().mutex);
  std::vector<std::uint64_t> pulses(roll().workers.size());
  std::ranges::transform(roll().workers, pulses.begin(), &Worker::pulse);
  return pulses;
}

void Worker::prepare() {
  constexpr std::size_t kUsualThreads = 256;
  fibers_.reserve(kUsualThreads);
  if (Block* block = block_store().take()) spare_.push_back(block);
}

void Worker::assign(Launch& launch, std::uint16_t index) {
  index_ = index;
  pulse_before_stint_ = 0;
  launch_ = &launch;
  chooser_ = launch.plan().chooser;
  events_ = 0;
  claim_ = {};
  finished_blocks_ = 0;
}

void Worker::dismiss() {
  fibers_.restart_parked();
  waiting_.append_range(runnable_);
  runnable_.clear();
  for (Block* block : std::exchange(waiting_, {})) {
    for (Thread& thread : block->threads) {
      if (thread.fiber) fibers_.restart(std::exchange(thread.fiber, {}));
    }
    retire(*block);
  }
  for (; spare_.size() > 1; spare_.pop_back()) block_store().give_back(spare_.back());
}

void Worker::start_stint() {
  constexpr std::chrono::microseconds kSlowestBeat{50};
  static constinit std::atomic<Stint> count{1};
  const LaunchPlan& plan = launch_->plan();
  if (plan.workers > 1) {
    const auto now = std::chrono::steady_clock::now();
    const auto beats = static_cast<std::int64_t>(pulse() - pulse_before_stint_) / 2;
    if (pulse_before_stint_ != 0)
      beats_often_in_ = now - stint_started_at_ < beats * kSlowestBeat ? plan.kernel.run : nullptr;
    stint_started_at_ = now;
    pulse_before_stint_ = pulse();
  }
  threads_in_stint_ = 0;
  stint_ = plan.workers == 1 || beats_often_in_ == plan.kernel.run ? (count++ << 16U | index_) << 2U : kNoStint;
}

void Worker::take_next_of_claim(Block& block) {
  const LaunchPlan& plan = launch_->plan();
  block.number = claim_.next++;
  block.position = block_position(plan.grid, plan.blocks, block.number);
  events_ += volume(plan.block);
}

bool Worker::admit() {
  // A short stint lets the leases at the edges of a claim lapse before the next worker comes to them.
  constexpr std::uint64_t kThreadsPerStint = 2048;
  const LaunchPlan& plan = launch_->plan();
  if (claim_.empty()) {
    claim_ = launch_->claim(finished_blocks_);
    if (claim_.empty()) return false;
    start_stint();
  } else if (plan.workers > 1 && threads_in_stint_ >= kThreadsPerStint) {
    start_stint();
  }
  threads_in_stint_ += volume(plan.block);

  if (spare_.empty()) spare_.push_back(block_store().take());
  Block* block = spare_.back();
  spare_.pop_back();
  if (block == nullptr) return false;

  block->launch = launch_;
  block->worker = this;
  take_next_of_claim(*block);
  block->is_instrumented = plan.kernel.instrumented;
  block->reset(plan.block, plan.device->warp_size, chooser_ == nullptr);
  block->observer = &launch_->observer().block_started(*block);
  runnable_.push_back(block);
  return true;
}

void Worker::retire(Block& block) {
  block.observer->block_ended();
  ++finished_blocks_;
  spare_.push_back(&block);
}

void Worker::resume(Block& block) {
  block.wake(block.polling);
  warpcheck_block_index = block.position;
  warpcheck_block_shape = block.shape;
  warpcheck_warp_size = block.warp_size;
  warpcheck_grid_shape = launch_->plan().grid;
  warpcheck_running.closure = launch_->plan().kernel.closure;
  warpcheck_running.observer = block.observer;
  warpcheck_running.lock_step = launch_->plan().device->lock_step;
  warpcheck_running.stack_span = Fiber::kStackSize;
  warpcheck_running.stint = stint();
  block.end_routine();
  if (!block.is_instrumented && chooser_ == nullptr) {
    static_assert(abi::direct_atomics::shared_size == kSlotSize);
    warpcheck_direct = {.shared = kArenaBase + block.slot,
                        .global = kArenaBase + kGlobalStart,
                        .global_size = kArenaSize - kGlobalStart,
                        .allowance = kQuantum,
                        .has_company = launch_->plan().workers > 1};
  }
  switch_from(&home_, next_thread(block));
  if (warpcheck_direct.shared != 0 && std::exchange(warpcheck_direct, {}).allowance != kQuantum) progressed_ = true;
  warpcheck_running = {.stored = warpcheck_running.stored};
  beat();
}

void Worker::run_round() {
  // Blocks that have just started go first; the waiting ones follow, oldest first.
  runnable_.append_range(waiting_);
  waiting_.clear();
  std::size_t done = 0;
  while (done < runnable_.size() && !launch_->stopped()) {
    if (chooser_ != nullptr) {
      const auto next = runnable_.begin() + static_cast<std::ptrdiff_t>(done);
      const auto chosen = next + static_cast<std::ptrdiff_t>(chooser_->choose(Choice::block, runnable_.size() - done));
      std::rotate(next, chosen, chosen + 1);
    }
    Block& block = *runnable_[done];
    resume(block);
    if (!block.ready.empty()) continue;
    ++done;
    if (block.live == 0) {
      retire(block);
    } else {
      waiting_.push_back(&block);
    }
  }
  waiting_.insert(waiting_.end(), runnable_.begin() + static_cast<std::ptrdiff_t>(done), runnable_.end());
  runnable_.clear();
  std::ranges::sort(waiting_, {}, &Block::number);
}

bool Worker::others_have_had_a_turn() const {
  constexpr std::uint64_t kTwoBeats = 4;
  return std::ranges::equal(launch_->workers_, pulses_seen_, [&](const auto& worker, std::uint64_t seen) {
    const std::uint64_t now = worker->pulse();
    return worker.get() == this || !is_working(now) || now >= seen + kTwoBeats;
  });
}

bool Worker::should_admit(unsigned fruitless_rounds) {
  // A waiting block most likely waits for a busy worker. Starting more blocks would only lengthen the queue.
  constexpr std::size_t kPatience = 2048;
  if (fruitless_rounds == 0) {
    pulses_seen_.clear();
    return false;
  }
  const bool others_are_busy = launch_->busy_workers_.load(std::memory_order_relaxed) > (busy_ ? 1U : 0U);
  if (others_are_busy && fruitless_rounds * waiting_.size() <= kPatience) return false;
  // Or for one that has lost its core, and meanwhile the queue would fill the whole device.
  if (pulses_seen_.empty()) {
    for (const auto& worker : launch_->workers_) pulses_seen_.push_back(worker->pulse());
  }
  return others_have_had_a_turn();
}

void Worker::set_busy(bool busy) {
  if (busy == std::exchange(busy_, busy)) return;
  if (busy) {
    ++launch_->busy_workers_;
  } else {
    --launch_->busy_workers_;
  }
}

void Worker::move_to_this_thread() {
  fibers_.move_to_this_thread();
#ifdef __SANITIZE_THREAD__
  // Its hooks, unlike the accesses themselves, may get the address that a fiber had on another OS thread.
  AnnotateBenignRaceSized(__FILE__, __LINE__, &warpcheck_running, sizeof warpcheck_running, "");
  AnnotateBenignRaceSized(__FILE__, __LINE__, &warpcheck_thread_index, sizeof warpcheck_thread_index, "");
#endif
}

void Worker::work() {
  constexpr unsigned kRoundsToStall = 4;
  // Waiting threads may look busy for ever, as by counting their tries, while the block that they need has not started.
  constexpr unsigned kRoundsPerForcedAdmission = 4096;
  // Or while they wait for the host.
  constexpr unsigned kRoundsPerHostTurn = 16384;
  // The worker that this one waits for may have no core.
  constexpr unsigned kRoundsPerYield = 64;
  move_to_this_thread();
  launch_->worker_entered();
  busy_ = true;
  ++pulse_;
  bool unreported_progress = false;
  unsigned fruitless_rounds = 0;
  unsigned rounds_of_one_wait = 0;
  unsigned rounds_at_mark = 0;
  std::uint64_t mark = 0;
  for (std::uint64_t round = 1; !launch_->stopped(); ++round) {
    std::size_t wanted =
        waiting_.empty() || std::exchange(invited_, false) || round % kRoundsPerForcedAdmission == 0 ? 1 : 0;
    if (should_admit(fruitless_rounds)) wanted = 1 + waiting_.size() / 4;
    if (chooser_ != nullptr) wanted = SIZE_MAX;
    bool is_full = false;
    for (; wanted > 0 && !is_full; --wanted) is_full = !admit();
    if (!has_work() && launch_->all_claimed()) break;

    progressed_ = !runnable_.empty();
    if (progressed_) set_busy(true);
    const unsigned finished_before = finished_blocks_;
    run_round();
    beat();
    set_busy(progressed_);
    unreported_progress = unreported_progress || progressed_;
    fruitless_rounds = progressed_ ? 0 : fruitless_rounds + 1;
    rounds_of_one_wait = waiting_.empty() || finished_blocks_ != finished_before ? 0 : rounds_of_one_wait + 1;
    if (rounds_of_one_wait == kRoundsPerHostTurn) launch_->stop_for(Launch::Stop::paused);
    if (fruitless_rounds % kRoundsPerYield == kRoundsPerYield - 1) std::this_thread::yield();
    if (progressed_ || !is_full) continue;

    if (std::exchange(unreported_progress, false)) launch_->note_progress();
    if (const std::uint64_t now = launch_->progress_mark(); now != std::exchange(mark, now)) rounds_at_mark = 0;
    if (++rounds_at_mark == kRoundsToStall) launch_->note_stuck(mark);
    if (rounds_at_mark > kRoundsToStall) std::this_thread::yield();
  }
  if (unreported_progress) launch_->note_progress();
  stint_ = kNoStint;
  ++pulse_;
  set_busy(false);
  launch_->worker_left();
}

Worker::Poll Worker::poll_once(bool prove) {
  move_to_this_thread();
  // The launch may have stopped before this worker had a core. Work that it has yet to start is no deadlock.
  admit();
  progressed_ =
      !runnable_.empty() || std::ranges::any_of(waiting_, [](const Block* block) { return !block->ready.empty(); });
  proving_ = prove;
  warpcheck_running.stored = false;
  run_round();
  proving_ = false;
  stint_ = kNoStint;
  if (progressed_) return Poll::progressed;
  const auto is_stuck = [](const Block* block) {
    return std::ranges::all_of(block->polling, [&](ThreadIndex index) { return block->watches[index].provably_stuck; });
  };
  return prove && !warpcheck_running.stored && std::ranges::all_of(waiting_, is_stuck) ? Poll::provably_stuck
                                                                                       : Poll::waiting;
}

}  // namespace warpcheck::sim
