#include "sim/report/json.hpp"

#include "sim/report/render.hpp"

namespace warpcheck::sim {
namespace {

Json json_of(const source_line& line) {
  return {{"file", line.file}, {"line", line.line}, {"function", line.function}};
}
Json json_of(const edit& change) { return {{"file", change.file}, {"line", change.line}, {"text", change.text}}; }
Json json_of(const site& place);
Json json_of(const event& step);
Json json_of(const finding& found);

template <class Items>
Json array_of(const Items& items) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(json_of(item));
  return array;
}

Json json_of(const site& place) {
  Json entry = json_of(static_cast<const source_line&>(place));
  entry.update({{"action", place.action}, {"actor", place.actor}, {"callers", array_of(place.callers)}});
  return entry;
}

Json json_of(const event& step) {
  Json entry = json_of(static_cast<const site&>(step));
  entry.update({{"location", step.location},
                {"value", step.value},
                {"found", step.found},
                {"read_from", step.read_from},
                {"is_at_fault", step.is_at_fault}});
  return entry;
}

Json json_of(const finding& found) {
  return {{"kind", name_of(found.kind)}, {"severity", severity_name(found.severity)},
          {"message", found.message},    {"kernel", found.kernel},
          {"count", found.count},        {"sites", array_of(found.sites)},
          {"notes", found.notes},        {"memory", found.memory},
          {"help", found.help},          {"fix", array_of(found.fix)},
          {"replay", found.replay},      {"witness", array_of(found.witness)}};
}

}  // namespace

Json json_of(const results& found) {
  const bool incomplete = !found.gaps.empty() && !has_error(found);
  return {{"version", kReportVersion},
          {"verdict", incomplete               ? "incomplete"
                      : found.findings.empty() ? "clean"
                                               : "findings"},
          {"findings", array_of(found.findings)},
          {"gaps", found.gaps},
          {"notices", found.notices},
          {"suppressed", found.suppressed.size()}};
}

Json json_of(const OutcomeTable& table) {
  Json rows = Json::array();
  for (const auto& [state, row] : table.rows)
    rows.push_back({{"state", state}, {"count", row.count}, {"allowed_by", row.allowed_by}});
  return {{"title", table.title}, {"models", table.models}, {"rows", rows}};
}

Json json_of(const HardwareSummary& summary) {
  return {{"device", summary.device},          {"toolkit", summary.toolkit}, {"launches", summary.launches},
          {"reordered", summary.reordered},    {"rounded", summary.rounded}, {"unexplained", summary.unexplained},
          {"tables", array_of(summary.tables)}};
}

std::string json_text(const Json& report) { return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

}  // namespace warpcheck::sim
