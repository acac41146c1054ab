// One finding per cause.
#pragma once

#include <warpcheck/report.hpp>

namespace warpcheck::sim {

bool names_all_lines(const finding& whole, const finding& part);

/// Whether the two are one fault, met twice.
bool same_cause(const finding& one, const finding& other);

/// Adds a finding, unless it repeats or follows from one that is there; removes those that follow from it.
/// True if it was added.
bool merge_finding(std::vector<finding>& findings, finding found);

/// Adds `from` to `into`, and returns the part that was new.
results merge_results(results& into, results from);

}  // namespace warpcheck::sim
