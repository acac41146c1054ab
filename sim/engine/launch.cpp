#include "sim/engine/launch.hpp"

#include <algorithm>
#include <bit>

#include "sim/engine/parallel.hpp"
#include "sim/engine/worker.hpp"

namespace warpcheck::sim {
namespace {

/// Workers keep their stacks and blocks from launch to launch.
struct IdleWorkers {
  std::mutex mutex;
  std::vector<std::unique_ptr<Worker>> workers;
};

IdleWorkers& idle_workers() {
  static auto* const idle = new IdleWorkers;
  return *idle;
}

}  // namespace

void prepare_workers(unsigned cores) {
  run_in_background(cores, cores - 1, [] {
    auto worker = std::make_unique<Worker>();
    worker->prepare();
    const std::scoped_lock lock(idle_workers().mutex);
    idle_workers().workers.push_back(std::move(worker));
  });
}

Launch::Launch(const LaunchPlan& plan, LaunchObserver& observer)
    : plan_(plan), observer_(&observer), shared_layout_(plan.dynamic_shared) {
  const std::scoped_lock lock(idle_workers().mutex);
  auto& idle = idle_workers().workers;
  for (unsigned index = 0; index < plan.workers; ++index) {
    if (idle.empty()) idle.push_back(std::make_unique<Worker>());
    workers_.push_back(std::move(idle.back()));
    idle.pop_back();
    workers_.back()->assign(*this, static_cast<std::uint16_t>(index));
  }
}

Launch::~Launch() {
  const std::scoped_lock lock(idle_workers().mutex);
  for (; !workers_.empty(); workers_.pop_back()) {
    workers_.back()->dismiss();
    idle_workers().workers.push_back(std::move(workers_.back()));
  }
}

Outcome Launch::outcome() const {
  if (stop_ == Stop::abandoned) return Outcome::abandoned;
  const bool work_is_left = !all_claimed() || std::ranges::any_of(workers_, &Worker::has_work);
  return work_is_left ? Outcome::stalled : Outcome::finished;
}

Outcome Launch::run() {
  // A worker that got no thread until the others had stalled may unblock them, so a stall counts only when a whole
  // pass changes nothing.
  for (std::uint64_t mark = 0; mark != progress_mark_ && outcome() == Outcome::stalled;) {
    mark = progress_mark_;
    if (workers_.size() == 1) {
      workers_.front()->work();
    } else if (kFibersMayMove) {
      run_on_cores(plan_.workers, [this](unsigned index) { workers_[index]->work(); });
    } else {
      std::vector<std::future<void>> working(workers_.size());
      std::ranges::transform(workers_, working.begin(),
                             [](const auto& worker) { return worker->home_thread().start([&] { worker->work(); }); });
      for (std::future<void>& each : working) each.get();
    }
    if (stop_ != Stop::abandoned && stop_.exchange(Stop::none) == Stop::paused) break;
  }
  return outcome();
}

Outcome Launch::run_unaided() {
  constexpr std::uint64_t kEventsToProve = 1U << 22U;
  constexpr std::uint64_t kEventsToPresume = 1U << 28U;
  constexpr unsigned kRoundsToProve = 32;
  constexpr unsigned kRoundsToPresume = 4096;
  const std::uint64_t start = events();
  for (unsigned round = 0; round < kRoundsToPresume || events() - start < kEventsToPresume; ++round) {
    const bool prove = round < kRoundsToProve || events() - start < kEventsToProve;
    deadlock_is_proved_ = prove;
    for (const auto& worker : workers_) {
      Worker::Poll poll{};
      const auto poll_once = [&] { poll = worker->poll_once(prove); };
      kFibersMayMove || workers_.size() == 1 ? poll_once() : worker->home_thread().start(poll_once).get();
      if (poll == Worker::Poll::progressed || stopped()) {
        note_progress();
        return run();
      }
      deadlock_is_proved_ = deadlock_is_proved_ && poll == Worker::Poll::provably_stuck;
    }
    if (deadlock_is_proved_) break;
  }
  return Outcome::deadlocked;
}

void Launch::show_deadlock() {
  shows_deadlock_ = true;
  for (const auto& worker : workers_) worker->poll_once(true);
}

std::uint64_t Launch::events() const {
  std::uint64_t total = 0;
  for (const auto& worker : workers_) total += worker->events();
  return total;
}

std::vector<const Block*> Launch::resident_blocks() const {
  std::vector<const Block*> blocks;
  for (const auto& worker : workers_) blocks.insert(blocks.end(), worker->waiting().begin(), worker->waiting().end());
  std::ranges::sort(blocks, {}, &Block::number);
  return blocks;
}

void Launch::await_other_workers(Worker& asking) {
  for (const auto& worker : workers_) {
    const std::uint64_t seen = worker->pulse();
    for (Backoff backoff; Worker::is_working(seen) && worker->pulse() == seen; backoff.wait()) asking.beat();
  }
}

bool Launch::is_stalled(std::uint64_t store) const {
  return std::ranges::any_of(workers_, [&](const auto& worker) { return worker->stalled_store() == store; });
}

const Worker* Launch::worker_on(Stint stint) const {
  const std::size_t index = Worker::index_in(stint);
  return index < workers_.size() && workers_[index]->stint() == stint ? workers_[index].get() : nullptr;
}

Launch::Claim Launch::claim(unsigned& finished_blocks) {
  // Neighbouring blocks touch neighbouring memory, so each worker takes a run of them.
  constexpr std::uint64_t kThreadsPerClaim = 16384;
  const auto threads = static_cast<unsigned>(volume(plan_.block));
  const std::uint64_t capacity =
      std::uint64_t{plan_.device->multiprocessors} *
      std::max(1U, plan_.device->resident_blocks_per_multiprocessor(threads, shared_layout_.total_bytes()));

  const std::scoped_lock guard(lock_);
  resident_ -= std::exchange(finished_blocks, 0);
  const std::uint64_t left = plan_.blocks - next_block_;
  // The first block shows how much shared memory the kernel takes, and so how many blocks fit.
  const bool size_is_known = next_block_ >= plan_.workers;
  const std::uint64_t fair_share = std::min(left, capacity) / plan_.workers;
  const std::uint64_t run =
      size_is_known ? std::bit_floor(std::clamp<std::uint64_t>(fair_share, 1, kThreadsPerClaim / threads)) : 1;
  // Runs that end on round numbers share the fewest rows and pages.
  const std::uint64_t wanted = run - next_block_ % run;

  const std::uint64_t granted = std::min({wanted, left, capacity - std::min(capacity, resident_)});
  resident_ += granted;
  const std::uint64_t first = next_block_.fetch_add(granted);
  return {first, first + granted};
}

void Launch::worker_entered() {
  const std::scoped_lock guard(lock_);
  ++active_workers_;
  ++busy_workers_;
}

void Launch::worker_left() {
  const std::scoped_lock guard(lock_);
  --active_workers_;
  if (active_workers_ > 0 && stuck_workers_ >= active_workers_) stop_for(Stop::stalled);
  if (active_workers_ == 0) stuck_workers_ = 0;
}

void Launch::note_progress() {
  const std::scoped_lock guard(lock_);
  ++progress_mark_;
  stuck_workers_ = 0;
}

void Launch::stop_for(Stop reason) {
  Stop running = Stop::none;
  stop_.compare_exchange_strong(running, reason);
}

void Launch::note_stuck(std::uint64_t mark) {
  const std::scoped_lock guard(lock_);
  if (mark == progress_mark_ && ++stuck_workers_ >= active_workers_) stop_for(Stop::stalled);
}

}  // namespace warpcheck::sim
