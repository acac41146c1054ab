#include "sim/runtime/collect.hpp"

#include "sim/checks/race_report.hpp"
#include "sim/report/merge.hpp"

namespace warpcheck::sim {

results collect_results(const TaskChecks& checks, const std::set<Pc>& harmless) {
  results found = checks.log().remarks();
  // Of the races between two lines, the one between the most distant threads says what the fix has to span.
  std::vector<FaultSummary> faults = checks.log().faults();
  std::ranges::stable_sort(faults, std::greater(), [](const FaultSummary& fault) { return fault.key.distance; });
  for (auto& [key, description, pairs] : faults) {
    if (key.second == kUndefinedValue && harmless.contains(key.first)) {
      if (key.kind == finding_kind::warp_mask) continue;
      description.severity = severity::warning;
      description.notes.emplace_back("replays with other contents gave the same results");
    }
    const bool is_race = key.kind == finding_kind::data_race && key.level == severity::error;
    if (const auto cause = is_race ? checks.split_updates().explain(pairs) : std::nullopt) {
      finding violation = describe_split_update(cause->first, &cause->second, checks.task());
      for (site& effect : description.sites) effect.action = "so they race: " + effect.action;
      violation.sites.append_range(description.sites);
      violation.count = description.count;
      description = std::move(violation);
    }
    if (checks.task().kind == TaskKind::kernel) description.kernel = checks.task().name;
    merge_finding(found.findings, std::move(description));
  }
  if (sites.overflowed()) found.gaps.emplace_back("kernels have more than 32,766 different accesses");
  return found;
}

}  // namespace warpcheck::sim
