// One schedule hides races, so a launch is first tried under several others, each of which is then undone.
#pragma once

#include "sim/engine/launch.hpp"
#include "sim/runtime/simulator.hpp"

namespace warpcheck::sim {

struct TrialResults {
  results found;
  /// Under `--html`, what the schedule of the real run is expected to find, each with its witness.
  std::vector<finding> witnessed;
  /// A deadlock under one schedule. It counts if the real run needs no help from outside.
  std::optional<finding> deadlock;
};

/// `task` has its place in a stream, but has not started.
TrialResults run_trials(Simulator& simulator, const Task& task, const LaunchPlan& plan, const CheckSettings& settings,
                        std::uint64_t seed);

}  // namespace warpcheck::sim
