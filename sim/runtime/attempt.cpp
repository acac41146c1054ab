#include "sim/runtime/attempt.hpp"

#include "sim/checks/deadlock_report.hpp"
#include "sim/checks/debugger.hpp"

namespace warpcheck::sim {

Attempt::Attempt(Simulator& simulator, const Task& task, LaunchPlan plan, const CheckSettings& settings,
                 Chooser& chooser, const Probes& probes)
    : task_(std::make_shared<Task>(task)) {
  if (!simulator.start(task_, plan.blocks)) return;
  if (!probes.fill && !probes.stale_load && settings.rules.stale_loads != staleness::never)
    trial_.stale_values.emplace(chooser, settings.rules);
  if (plan.blocks < volume(plan.grid))
    trial_.snapshot.expect_launch(volume(plan.grid) * volume(plan.block), plan.workers);
  trial_.fill = probes.fill;
  trial_.stale_load = probes.stale_load;
  checks_.emplace(task_, settings, &trial_, probes.journal);
  warpcheck_in_trial = 1;
  plan.chooser = &chooser;
  plan.workers = 1;
  Launch launch(plan, *checks_);
  outcome_ = launch.run();
  // Waiting for blocks that the trial leaves out is no fault.
  while (outcome_ == Outcome::stalled && plan.blocks == volume(plan.grid)) outcome_ = launch.run_unaided();
  if (outcome_ == Outcome::deadlocked && launch.deadlock_is_proved()) deadlock_ = describe_deadlock(launch, *task_);
  events_ = launch.events();
  warpcheck_in_trial = 0;
}

Attempt::~Attempt() {
  for (const Allocation* taken : trial_.allocated) allocations().mark_freed(*taken, {});
  if (checks_) live_tasks().withdraw(*task_);
}

}  // namespace warpcheck::sim
