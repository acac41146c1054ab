#include "sim/report/merge.hpp"

#include <algorithm>

namespace warpcheck::sim {
namespace {

bool names_line(const finding& found, const site& place) {
  return std::ranges::any_of(found.sites,
                             [&](const site& own) { return own.line == place.line && own.file == place.file; });
}

bool is_race(const finding& found) { return found.kind <= finding_kind::atomicity_violation; }

bool follows_from(const finding& effect, const finding& cause) {
  if (cause.severity != severity::error || !names_all_lines(cause, effect)) return false;
  if (effect.kind == cause.kind && effect.severity == severity::warning) return true;
  if (effect.kind == finding_kind::uninitialized_read) {
    return is_race(cause) || cause.kind == finding_kind::out_of_bounds || cause.kind == finding_kind::misaligned;
  }
  if (effect.kind == finding_kind::data_race) {
    return cause.kind == finding_kind::atomicity_violation ||
           (effect.severity == severity::warning && cause.kind == finding_kind::scope_race);
  }
  return false;
}

void add_new_texts(std::vector<std::string>& into, std::vector<std::string>& from) {
  std::erase_if(from, [&](const std::string& text) { return std::ranges::find(into, text) != into.end(); });
  into.append_range(from);
}

}  // namespace

bool names_all_lines(const finding& whole, const finding& part) {
  return std::ranges::all_of(part.sites, [&](const site& place) { return names_line(whole, place); });
}

bool same_cause(const finding& one, const finding& other) {
  if (one.kind != other.kind || one.severity != other.severity) return false;
  if (!one.cause.empty() && one.cause == other.cause) return true;
  return names_all_lines(one, other) && names_all_lines(other, one);
}

bool merge_finding(std::vector<finding>& findings, finding found) {
  const auto twin = std::ranges::find_if(findings, [&](const finding& known) { return same_cause(known, found); });
  if (twin != findings.end()) {
    twin->count += found.count;
    if (twin->fix.empty() && twin->cause == found.cause) twin->fix = std::move(found.fix);
    if (twin->witness.empty()) twin->witness = std::move(found.witness);
    for (site& place : found.sites) {
      if (!names_line(*twin, place)) twin->sites.push_back(std::move(place));
    }
    return false;
  }
  if (std::ranges::any_of(findings, [&](const finding& known) { return follows_from(found, known); })) return false;
  std::erase_if(findings, [&](const finding& known) { return follows_from(known, found); });
  findings.push_back(std::move(found));
  return true;
}

results merge_results(results& into, results from) {
  std::erase_if(from.findings, [&](const finding& found) { return !merge_finding(into.findings, found); });
  for (const finding& found : from.suppressed) merge_finding(into.suppressed, found);
  add_new_texts(into.gaps, from.gaps);
  add_new_texts(into.notices, from.notices);
  return from;
}

}  // namespace warpcheck::sim
