#include "sim/runtime/trials.hpp"

#include <set>

#include "sim/checks/race_report.hpp"
#include "sim/checks/witness.hpp"
#include "sim/report/merge.hpp"
#include "sim/runtime/attempt.hpp"
#include "sim/runtime/collect.hpp"

namespace warpcheck::sim {
namespace {

constexpr std::uint64_t kSmallLaunch = 4096;

class Trials {
 public:
  Trials(Simulator& simulator, const Task& task, const LaunchPlan& plan, const CheckSettings& settings)
      : simulator_(&simulator),
        task_(&task),
        plan_(plan),
        settings_(settings),
        kernel_(&simulator.trial_budget().kernel(reinterpret_cast<const void*>(plan.kernel.run))) {}

  TrialResults run(std::uint64_t seed) {
    const std::uint64_t block_size = volume(plan_.block);
    const bool is_small = plan_.blocks * block_size <= kSmallLaunch;
    if (!is_small && std::exchange(kernel_->was_tried_large, true)) return {};
    // Of a large launch, a few blocks at each end are tried briefly.
    if (!is_small) plan_.blocks = std::max<std::uint64_t>(2, kSmallLaunch / 8 / block_size);
    plan_.event_limit = simulator_->trial_budget().allowance(*kernel_) / (is_small ? 1 : 8);
    if (plan_.event_limit == 0) return {};

    const bool is_first = kernel_->spent == 0;
    if (wants_witness()) witness_usual_schedule();
    ReversedChooser reversed;
    const bool finished = try_schedule(reversed);
    for (const std::uint32_t preempt_period : {64U, 8U, 2U}) {
      if (simulator_->trial_budget().allowance(*kernel_) == 0 || plan_.blocks * block_size == 1) break;
      RandomChooser random(mix(seed, kernel_->spent), preempt_period);
      try_schedule(random);
      if (!is_small || !finished) break;
    }
    // A tiny launch is cheap enough for many more, the first time.
    constexpr unsigned kTinySchedules = 32;
    constexpr std::uint64_t kTinyEvents = 512;
    const std::uint64_t threads = plan_.blocks * block_size;
    const bool is_tiny = is_first && finished && threads > 1 && threads * kernel_->events_per_thread < kTinyEvents;
    for (unsigned count = 0; is_tiny && count < kTinySchedules; ++count) {
      RandomChooser random(mix(seed, kernel_->spent), 2);
      try_schedule(random);
    }
    plan_.event_limit = std::max(plan_.event_limit, simulator_->trial_budget().allowance(*kernel_));
    for (const auto& [sites_of_update, candidates] : has_split_updates_ ? find_candidates() : Candidates()) {
      for (const Candidate& candidate : candidates) {
        if (probe_stale_load(candidate)) break;
      }
    }
    return std::move(results_);
  }

 private:
  struct Candidate {
    std::uint64_t block_number;
    ThreadIndex thread;
    SiteId load;
  };
  using Candidates = std::map<std::pair<SiteId, SiteId>, std::vector<Candidate>>;

  std::unique_ptr<Attempt> attempt(Chooser& chooser, const Attempt::Probes& probes = {}) {
    auto made = std::make_unique<Attempt>(*simulator_, *task_, plan_, settings_, chooser, probes);
    simulator_->trial_budget().spend(*kernel_, made->events());
    return made;
  }

  [[nodiscard]] bool wants_witness() const { return !simulator_->options().html.empty(); }

  /// The run that the program sees keeps no journal, so a trial takes its schedule. It is not charged to the budget.
  void witness_usual_schedule() {
    Witness witness;
    InOrderChooser in_order;
    const Attempt tried(*simulator_, *task_, plan_, settings_, in_order, {.journal = &witness});
    if (tried.checks() == nullptr) return;
    results_.witnessed = collect_results(*tried.checks()).findings;
    if (tried.deadlock()) results_.witnessed.push_back(*tried.deadlock());
    witness.attach_to(results_.witnessed, tried.checks()->task());
  }

  bool try_schedule(Chooser& chooser) {
    Witness witness;
    std::unique_ptr<Attempt> tried = attempt(chooser, {.journal = wants_witness() ? &witness : nullptr});
    const TaskChecks* checks = tried->checks();
    if (checks == nullptr) return false;
    const bool finished = tried->finished();
    const bool assertion_failed = checks->trap() == Trap::assertion;
    if (finished) kernel_->events_per_thread = tried->events() / (plan_.blocks * volume(plan_.block));
    if (!results_.deadlock) results_.deadlock = tried->deadlock();
    has_split_updates_ = has_split_updates_ || !checks->split_updates().all().empty();

    std::vector<Pc> undecided;
    for (const FaultSummary& fault : checks->log().faults()) {
      const Pc pc = fault.key.first;
      if (fault.key.second == kUndefinedValue && !kernel_->harmless.contains(pc) && !kernel_->harmful.contains(pc)) {
        undecided.push_back(pc);
      }
    }
    // The probes need this trial undone first. What they find harmless is left for the real run to warn of.
    results found = collect_results(*checks, kernel_->harmless);
    witness.attach_to(found.findings, checks->task());
    const std::vector<FaultSummary> faults = checks->log().faults();
    tried.reset();
    for (const Pc pc : undecided) (undefined_value_matters(pc) ? kernel_->harmful : kernel_->harmless).insert(pc);
    for (const FaultSummary& fault : faults) {
      if (fault.key.second != kUndefinedValue || !kernel_->harmless.contains(fault.key.first)) continue;
      std::erase_if(found.findings, [&](const finding& each) { return same_cause(each, fault.description); });
    }
    // Other gaps count only if the run that the program sees has them too.
    if (!assertion_failed) found.gaps.clear();
    for (std::string& gap : found.gaps) gap += ", under a schedule other than the one that the program sees";
    merge_results(results_.found, {.findings = std::move(found.findings), .gaps = std::move(found.gaps)});
    return finished;
  }

  bool undefined_value_matters(Pc pc) {
    const std::uint64_t usual_limit = std::exchange(plan_.event_limit, kProbeEvents);
    std::set<std::uint64_t> outcomes;
    bool finished = true;
    // Zero, all ones (-1 and NaN), and small and large positive numbers of every type.
    for (const unsigned char fill : {0x00U, 0xffU, 0x01U, 0x7eU}) {
      InOrderChooser in_order;
      const std::unique_ptr<Attempt> tried = attempt(in_order, {.fill = FillProbe{pc, std::byte{fill}}});
      finished = tried->finished();
      outcomes.insert(tried->trial().snapshot.digest_of_changes() + tried->trial().printed);
      if (!finished || outcomes.size() > 1) break;
    }
    plan_.event_limit = usual_limit;
    return !finished || outcomes.size() > 1;
  }

  /// Threads that make split updates under the schedule that the probes use.
  Candidates find_candidates() {
    InOrderChooser in_order;
    const std::unique_ptr<Attempt> tried =
        attempt(in_order, {.stale_load = StaleLoadProbe{.block_number = UINT64_MAX}});
    Candidates by_sites;
    if (tried->checks() == nullptr) return by_sites;
    for (const SplitUpdate& update : tried->checks()->split_updates().all()) {
      if (update.spans_barrier) continue;
      by_sites[{update.load.site, update.update}].push_back(
          {update.thread.block - tried->checks()->task().first_serial, update.thread.thread, update.load.site});
    }
    for (auto& [sites_of_update, all] : by_sites) {
      if (all.size() > 3) all = {all[0], all[1], all[all.size() / 2]};
    }
    return by_sites;
  }

  /// Runs all other threads just after the thread's load, then just before it, and compares what it leaves.
  bool probe_stale_load(const Candidate& candidate) {
    StaleLoadProbe probe{candidate.block_number, candidate.thread, candidate.load, false};
    InOrderChooser in_order;
    Witness journal;
    std::unique_ptr<Attempt> stale =
        attempt(in_order, {.stale_load = probe, .journal = wants_witness() ? &journal : nullptr});
    if (stale->checks() == nullptr) return false;
    const TaskChecks& checks = *stale->checks();
    const ThreadId thread{checks.task().first_serial + static_cast<Serial>(candidate.block_number), candidate.thread};
    const auto& updates = checks.split_updates().all();
    const auto witness = std::ranges::find_if(updates, [&](const SplitUpdate& update) {
      return update.thread == thread && update.load.site == candidate.load && update.was_overtaken();
    });
    const StaleLoadProbe after_stale = *stale->trial().stale_load;
    if (witness == updates.end() || !after_stale.memory_at_exit || after_stale.has_spun) return false;
    std::vector described{describe_split_update(*witness, nullptr, checks.task())};
    journal.attach_to(described, checks.task());
    finding violation = std::move(described.front());
    stale.reset();

    probe.others_run_first = true;
    const StaleLoadProbe after_fresh = *attempt(in_order, {.stale_load = probe})->trial().stale_load;
    if (!after_fresh.memory_at_exit || after_fresh.has_spun ||
        after_fresh.memory_at_exit == after_stale.memory_at_exit) {
      return false;
    }
    if (settings_.debugs) {
      probe.others_run_first = false;
      probe.stops_debugger = true;
      const Attempt shown(*simulator_, *task_, plan_, settings_, in_order, {.stale_load = probe});
    }
    violation.kernel = task_->name;
    violation.notes.emplace_back("a replay in which the load saw the newer value left other results in memory");
    merge_finding(results_.found.findings, std::move(violation));
    return true;
  }

  static constexpr std::uint64_t kProbeEvents = 1U << 22U;

  Simulator* simulator_;
  const Task* task_;
  LaunchPlan plan_;
  CheckSettings settings_;
  TrialBudget::Kernel* kernel_;
  TrialResults results_;
  bool has_split_updates_ = false;
};

}  // namespace

TrialResults run_trials(Simulator& simulator, const Task& task, const LaunchPlan& plan, const CheckSettings& settings,
                        std::uint64_t seed) {
  return Trials(simulator, task, plan, settings).run(seed);
}

}  // namespace warpcheck::sim
