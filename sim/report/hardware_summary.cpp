#include "sim/report/hardware_summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/report/render.hpp"

namespace warpcheck::sim {

results OutcomeTable::judge(std::string_view model, const site& where) const {
  results found;
  if (std::ranges::count(models, model) == 0) {
    found.gaps.push_back(fmt::format("{}: not all the states that {} allows are known", title, model));
    return found;
  }
  if (std::ranges::all_of(rows, [](const auto& row) { return row.second.count == 0; }))
    found.gaps.push_back(fmt::format("{}: no instance ran to its end on the GPU", title));
  for (const auto& [state, row] : rows) {
    if (row.count == 0 || row.allowed_by.contains(std::string(model))) continue;
    found.findings.push_back({.kind = finding_kind::hardware_mismatch,
                              .message = fmt::format("the GPU reached a state that {} forbids: {}", model, state),
                              .sites = {where},
                              .count = row.count});
  }
  return found;
}

std::string render_text(const HardwareSummary& summary) {
  std::string text;
  std::uint64_t instances = 0;
  for (const OutcomeTable& table : summary.tables) {
    text += fmt::format("{}\n{:>14}  {:3}  state\n", table.title, "on the GPU", fmt::join(table.models, " "));
    for (const auto& [state, row] : table.rows) {
      text += fmt::format("{:>14}  ", row.count);
      for (const std::string& model : table.models) text += row.allowed_by.contains(model) ? "yes " : "no  ";
      text += fmt::format(" {}\n", state);
      instances += row.count;
    }
    text += '\n';
  }
  text += fmt::format("warpcheck: against {} ({}): ", summary.device, summary.toolkit);
  if (summary.launches > 0) {
    text += fmt::format("{}; cells that differ: {} by order, {} by rounding, {} otherwise{}",
                        counted(summary.launches, "launch", "launches"), summary.reordered, summary.rounded,
                        summary.unexplained, summary.tables.empty() ? "" : "; ");
  }
  if (summary.launches == 0 || !summary.tables.empty())
    text += fmt::format("{} instances of {}", instances, counted(summary.tables.size(), "test", "tests"));
  return text + '\n';
}

}  // namespace warpcheck::sim
