#include "sim/runtime/kernel.hpp"

#include <fmt/format.h>

#include <memory_resource>

#include "sim/checks/deadlock_report.hpp"
#include "sim/checks/describe.hpp"
#include "sim/diff/comparison.hpp"
#include "sim/platform/cores.hpp"
#include "sim/report/merge.hpp"
#include "sim/report/render.hpp"
#include "sim/runtime/attempt.hpp"
#include "sim/runtime/collect.hpp"
#include "sim/runtime/device_library.hpp"
#include "sim/runtime/lifetime.hpp"
#include "sim/runtime/trials.hpp"

namespace warpcheck::sim {
namespace {

class KernelRun final : public Operation {
 public:
  KernelRun(Simulator& simulator, LaunchRequest request)
      : Operation({.issued_at = request.where, .grid = request.grid, .block = request.block}),
        simulator_(&simulator),
        request_(std::move(request)),
        history_(&simulator.trial_budget().kernel(reinterpret_cast<const void*>(request_.kernel.run))) {
    if (history_->name.empty()) {
      history_->name = request_.kernel.name != nullptr ? request_.kernel.name
                                                       : "the lambda launched at " + describe_line(request_.where);
    }
    task()->name = history_->name;
    task()->dialect = request_.receive ? abi::dialect::lambdas : simulator.dialect;
  }
  KernelRun(const KernelRun&) = delete;
  KernelRun& operator=(const KernelRun&) = delete;
  ~KernelRun() override { request_.kernel.destroy(request_.kernel.closure); }

  // malloc is slow with blocks as large and as widely aligned as this.
  static void* operator new(std::size_t size) { return pool().allocate(size, alignof(KernelRun)); }
  static void operator delete(void* run) { pool().deallocate(run, sizeof(KernelRun), alignof(KernelRun)); }

  Progress advance(bool unaided) override {
    const bool is_first_turn = !launch_;
    if (is_first_turn && !start()) return Progress::done;
    const std::uint64_t mark = launch_->progress_mark();
    const bool is_printed = !request_.receive || simulator_->reports_every_launch();
    if (is_printed) simulator_->reporter().watch([this] { return results_so_far(); });
    const Outcome outcome = unaided ? launch_->run_unaided() : launch_->run();
    if (is_printed) simulator_->reporter().watch(nullptr);

    if (outcome == Outcome::deadlocked) return Progress::deadlocked;
    if (outcome == Outcome::stalled) {
      trials_.deadlock.reset();
      return launch_->progress_mark() != mark ? Progress::advanced : Progress::waiting;
    }
    finish(std::move(trials_.deadlock));
    return Progress::done;
  }

  void give_up() override {
    if (checks_->stops_at_faults()) launch_->show_deadlock();
    checks_->set_trap(Trap::timeout);
    finish(describe_deadlock(*launch_, *task()));
  }

  [[nodiscard]] Clock learned() const override { return checks_ ? checks_->acquired() : Clock(); }

 private:
  /// The simulator's lock guards it.
  static std::pmr::memory_resource& pool() {
    static auto* const runs =
        new std::pmr::unsynchronized_pool_resource({.largest_required_pool_block = 2 * sizeof(KernelRun)});
    return *runs;
  }

  bool start() {
    // After a trap a GPU runs nothing more.
    if (simulator_->trap != Trap::none && !request_.receive) return false;
    const bool selected = simulator_->selects(task()->name);
    CheckSettings settings = simulator_->check_settings(request_.settings);
    settings.enabled = settings.enabled && selected;
    if (settings.enabled && !request_.kernel.instrumented) {
      settings.enabled = false;
      remarks_.gaps.push_back(fmt::format(
          "{} was compiled without instrumentation: build it with `warpcheck cc`, or link warpcheck::checked",
          task()->name));
    }
    if (request_.settings.device->lock_step && !request_.kernel.keeps_step) {
      remarks_.gaps.push_back(fmt::format("{} was not built for lock step: give `--device {}` when building it too",
                                          task()->name, request_.settings.device->name));
    }
    LaunchPlan plan{request_.kernel,         request_.grid,         request_.block,
                    request_.dynamic_shared, request_.shared_limit, request_.settings.device,
                    volume(request_.grid)};
    plan.grid_barrier = request_.grid_barrier;
    start_watchdog();
    if (Comparison* comparison = simulator_->comparison()) comparison->start_launch(*task(), remarks_);
    if (explores() && settings.enabled) explore(plan);
    if (settings.enabled && plan.blocks < kSerialLimit) {
      plan.workers = workers_for(plan);
      trials_ = run_trials(*simulator_, *task(), plan, settings, request_.settings.seed.value_or(0));
      add_replay(trials_.found.findings);
    }
    if (!simulator_->start(task(), plan.blocks)) {
      if (request_.receive) request_.receive({.gaps = {"the launch was not run"}});
      return false;
    }
    plan.workers = workers_for(plan);
    if (plan.workers > 1) {
      simulator_->is_repeatable = false;
      task()->before.pin();
    }
    checks_.emplace(task(), settings);
    launch_.emplace(plan, *checks_);
    return true;
  }

  [[nodiscard]] bool explores() const { return request_.receive_outcomes || simulator_->options().explores; }

  [[nodiscard]] unsigned jobs() const { return cores_for(request_.settings.jobs); }

  void explore(const LaunchPlan& plan) {
    explore::SearchOptions search{.budget = request_.settings.budget};
    if (const Branches* branches = simulator_->reporter().branches();
        branches != nullptr && branches->is_at_first_launch()) {
      std::tie(search.shard, search.shards) = parse_shard(simulator_->options().shard);
      --search.shard;
    }
    if (live_tasks().horizon_of(task()->before) < live_tasks().next_serial()) {
      remarks_.gaps.push_back(fmt::format("{} may overlap other work, with which it is not interleaved", task()->name));
    }
    flush_kernel_output();
    outcomes_ = std::make_unique<LaunchOutcomes>(plan, *task(), *request_.settings.memory_model, search, jobs());
  }

  /// The run was for the checks. What the program sees is each outcome in turn.
  void hand_over_outcomes() {
    if (outcomes_->size() > 0) replace_kernel_output({});
    if (request_.receive_outcomes) {
      request_.receive_outcomes(std::move(outcomes_));
      return;
    }
    Branches& branches = *simulator_->reporter().branches();
    if (outcomes_->size() == 0) branches.file(simulator_->reporter().so_far(), false);
    // Another shard has all the outcomes that this one lacks.
    if (outcomes_->size() == 0 && simulator_->options().shard == "1/1") return;
    const std::size_t chosen =
        branches.split(outcomes_->size(), [&](std::size_t index) { return outcomes_->witness(index); });
    outcomes_->apply(chosen);
    replace_kernel_output(outcomes_->printed(chosen));
    simulator_->trap = Trap::none;
  }

  [[nodiscard]] unsigned workers_for(const LaunchPlan& plan) const {
    constexpr std::uint64_t kEventsWorthSharing = 1U << 16U;
    constexpr std::uint64_t kThreadsAlwaysShared = 1U << 13U;
    const std::uint64_t threads = plan.blocks * volume(plan.block);
    const bool is_short = threads < kThreadsAlwaysShared && threads * history_->events_per_thread < kEventsWorthSharing;
    if (request_.settings.seed || is_short || explores()) return 1;

    return static_cast<unsigned>(std::min<std::uint64_t>(plan.blocks, jobs()));
  }

  void add_replay(std::vector<finding>& findings) const {
    if (!simulator_->is_repeatable) return;
    for (finding& each : findings)
      each.replay = replay_command(simulator_->options(), simulator_->options().seed ? "" : "--seed",
                                   std::to_string(request_.settings.seed.value_or(0)));
  }

  void add_witnesses(std::vector<finding>& findings) const {
    for (finding& real : findings) {
      const auto twin =
          std::ranges::find_if(trials_.witnessed, [&](const finding& tried) { return same_cause(real, tried); });
      if (twin != trials_.witnessed.end()) real.witness = twin->witness;
    }
  }

  [[nodiscard]] results results_so_far() const {
    results found = collect_results(*checks_, history_->harmless);
    add_replay(found.findings);
    add_witnesses(found.findings);
    // Counts are those of the run that the program saw, where it had the fault too.
    for (finding tried : trials_.found.findings) {
      const auto twin =
          std::ranges::find_if(found.findings, [&](const finding& real) { return same_cause(real, tried); });
      if (twin != found.findings.end() && twin->replay.empty()) twin->replay = tried.replay;
      tried.count = twin == found.findings.end() ? 1 : 0;
      merge_finding(found.findings, std::move(tried));
    }
    merge_results(found, remarks_);
    if (checks_->trap() != Trap::assertion) merge_results(found, {.gaps = trials_.found.gaps});
    simulator_->reporter().suppressions().apply(found);
    return found;
  }

  void compare(Comparison& comparison, LaunchPlan plan, results& found) const {
    CheckSettings unchecked = checks_->settings();
    unchecked.enabled = false;
    const auto run = [&](Chooser& chooser, Journal& journal) {
      return Attempt(*simulator_, *task(), plan, unchecked, chooser, {.journal = &journal}).finished();
    };
    const auto explore = [&](const model& rules, const std::function<void()>& visit) {
      const LaunchOutcomes outcomes(plan, *task(), rules, {.budget = request_.settings.budget}, jobs());
      for (std::size_t index = 0; index < outcomes.size(); ++index) {
        outcomes.apply(index);
        visit();
      }
      return outcomes.is_complete();
    };
    comparison.end_launch(*task(), {run, explore, request_.settings.memory_model}, found);
  }

  void finish(std::optional<finding> deadlock) {
    LaunchPlan plan = launch_->plan();
    // Room for a schedule under which threads wait far longer.
    plan.event_limit = 1024 * launch_->events() + (1U << 24U);
    history_->events_per_thread = launch_->events() / (volume(request_.grid) * volume(request_.block));
    launch_.reset();
    results found = results_so_far();
    if (deadlock) {
      std::vector<finding> stuck{std::move(*deadlock)};
      add_replay(stuck);
      add_witnesses(stuck);
      merge_finding(found.findings, std::move(stuck.front()));
    }
    if (outcomes_) outcomes_->add_results(found);
    if (Comparison* comparison = simulator_->comparison()) compare(*comparison, plan, found);
    simulator_->reporter().suppressions().apply(found);
    if (checks_->trap() != Trap::none && !has_error(found) && found.gaps.empty())
      found.gaps.push_back(fmt::format("{} stopped at a fault that is not reported", task()->name));
    if (request_.receive) {
      request_.receive(found);
    } else if (checks_->trap() != Trap::none) {
      simulator_->trap = checks_->trap();
    }
    if (!request_.receive || simulator_->reports_every_launch()) simulator_->reporter().add(std::move(found));
    if (outcomes_) hand_over_outcomes();
  }

  Simulator* simulator_;
  LaunchRequest request_;
  TrialBudget::Kernel* history_;
  TrialResults trials_;
  results remarks_;
  std::unique_ptr<LaunchOutcomes> outcomes_;
  std::optional<TaskChecks> checks_;
  std::optional<Launch> launch_;
};

}  // namespace

std::string why_illegal(const LaunchRequest& request) {
  const auto [grid, block] = std::pair(request.grid, request.block);
  const auto shape = [](abi::index3 size) { return fmt::format("{} x {} x {}", size.x, size.y, size.z); };
  if (std::min({grid.x, grid.y, grid.z}) == 0) return fmt::format("its grid of {} blocks is empty", shape(grid));
  if (std::min({block.x, block.y, block.z}) == 0) return fmt::format("its block of {} threads is empty", shape(block));
  if (std::max(block.x, block.y) > models::kMaxThreadsPerBlock || block.z > models::kMaxBlockDepth ||
      volume(block) > models::kMaxThreadsPerBlock) {
    return fmt::format("its block has {} threads, and the limit is {} in all and {} deep", shape(block),
                       models::kMaxThreadsPerBlock, models::kMaxBlockDepth);
  }
  if (grid.x > models::kMaxGridWidth || std::max(grid.y, grid.z) > models::kMaxGridHeight) {
    return fmt::format("its grid has {} blocks, and the limit is {}", shape(grid),
                       shape({models::kMaxGridWidth, models::kMaxGridHeight, models::kMaxGridHeight}));
  }
  if (request.dynamic_shared > request.shared_limit) {
    return fmt::format("it asks for {} bytes of dynamic shared memory, and the limit is {}", request.dynamic_shared,
                       request.shared_limit);
  }
  return {};
}

void issue_kernel(Simulator& simulator, StreamId stream, LaunchRequest request) {
  simulator.streams().issue(stream, std::make_unique<KernelRun>(simulator, std::move(request)));
}

}  // namespace warpcheck::sim
