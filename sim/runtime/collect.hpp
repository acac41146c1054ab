#pragma once

#include <set>

#include "sim/checks/task_checks.hpp"

namespace warpcheck::sim {

/// The findings of one execution, with races that a split update caused put down to it.
/// Undefined values at the lines in `harmless` give warnings, or nothing if they come from a shuffle.
results collect_results(const TaskChecks& checks, const std::set<Pc>& harmless = {});

}  // namespace warpcheck::sim
