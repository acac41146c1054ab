#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "sim/engine/chooser.hpp"
#include "sim/engine/observer.hpp"
#include "sim/memory/shared_layout.hpp"
#include "sim/platform/spin.hpp"

namespace warpcheck::sim {

struct LaunchPlan {
  abi::bound_kernel kernel{};
  abi::index3 grid{};
  abi::index3 block{};
  std::size_t dynamic_shared = 0;
  std::size_t shared_limit = 0;  ///< on static and dynamic shared memory together
  const models::DeviceProfile* device = nullptr;
  std::uint64_t blocks = 0;      ///< how many of the grid's blocks run
  void* grid_barrier = nullptr;  ///< of a cooperative launch
  unsigned workers = 1;
  /// With a chooser there is one worker, all blocks that fit start together, and any access may be pre-empted.
  Chooser* chooser = nullptr;
  std::uint64_t event_limit = UINT64_MAX;
};

enum class Outcome : std::uint8_t {
  finished,
  stalled,    ///< its threads wait, or have waited long, perhaps for the host; it can be resumed
  abandoned,  ///< a thread gave up, or the event limit was reached
  deadlocked
};

/// Has all cores but the caller's get a worker ready, and does not wait.
void prepare_workers(unsigned cores);

/// One execution of a kernel: hands blocks to workers, within the device's residency, and notices when all wait.
class Launch {
 public:
  Launch(const LaunchPlan& plan, LaunchObserver& observer);
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch();

  /// Starts or resumes the launch.
  Outcome run();
  /// Resumes a stalled launch that nothing outside it will help. Returns `stalled` only after some progress.
  Outcome run_unaided();

  [[nodiscard]] const LaunchPlan& plan() const { return plan_; }
  [[nodiscard]] LaunchObserver& observer() const { return *observer_; }
  SharedLayout& shared_layout() { return shared_layout_; }
  [[nodiscard]] std::uint64_t events() const;
  /// Changes whenever the launch does something but wait.
  [[nodiscard]] std::uint64_t progress_mark() const { return progress_mark_; }
  [[nodiscard]] std::uint64_t blocks_started() const { return next_block_; }
  [[nodiscard]] std::vector<const Block*> resident_blocks() const;
  /// Whether the deadlock was proved, and not only presumed from a long wait.
  [[nodiscard]] bool deadlock_is_proved() const { return deadlock_is_proved_; }

  /// After a deadlock, lets each waiting thread poll once more, and tell its observer while it does.
  void show_deadlock();

  void abandon() { stop_ = Stop::abandoned; }
  [[nodiscard]] bool stopped() const { return stop_.load(std::memory_order_relaxed) != Stop::none; }

  /// Returns once each other worker has been between two accesses, so that stores announced before have landed,
  /// unless they are stalled.
  void await_other_workers(Worker& asking);
  [[nodiscard]] bool is_stalled(std::uint64_t store) const;
  /// Null once the stint is over.
  [[nodiscard]] const Worker* worker_on(Stint stint) const;

 private:
  friend class Worker;
  enum class Stop : std::uint8_t { none, stalled, paused, abandoned };

  struct Claim {
    std::uint64_t next = 0, end = 0;
    [[nodiscard]] bool empty() const { return next == end; }
  };
  /// Gives back the residency of finished blocks and claims the next few, if any fit.
  Claim claim(unsigned& finished_blocks);
  [[nodiscard]] bool all_claimed() const { return next_block_ == plan_.blocks; }
  void worker_entered();
  void worker_left();
  void note_progress();
  /// The worker has found nothing to do since `mark`. The launch stalls when all have.
  void note_stuck(std::uint64_t mark);
  /// Asks the workers to return, unless they have been asked already.
  void stop_for(Stop reason);
  [[nodiscard]] Outcome outcome() const;

  LaunchPlan plan_;
  LaunchObserver* observer_;
  SharedLayout shared_layout_;
  std::vector<std::unique_ptr<Worker>> workers_;
  bool deadlock_is_proved_ = false;
  bool shows_deadlock_ = false;
  std::atomic<Stop> stop_{Stop::none};

  alignas(kCacheLine) SpinLock lock_;
  std::atomic<std::uint64_t> next_block_{0};
  std::uint64_t resident_ = 0;
  std::atomic<std::uint64_t> progress_mark_{1};
  unsigned active_workers_ = 0;
  unsigned stuck_workers_ = 0;
  alignas(kCacheLine) std::atomic<unsigned> busy_workers_{0};
};

}  // namespace warpcheck::sim
