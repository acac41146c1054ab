#include "sim/report/suppressions.hpp"

#include <fmt/format.h>
#include <fnmatch.h>
#include <boost/algorithm/string/trim.hpp>

#include <algorithm>

#include "sim/options/options.hpp"
#include "sim/platform/files.hpp"
#include "sim/report/merge.hpp"
#include "sim/report/render.hpp"

namespace warpcheck::sim {

Suppressions::Suppressions(const std::string& path) {
  int number = 0;
  for (std::string line : path.empty() ? std::vector<std::string>() : lines_of(path)) {
    ++number;
    boost::trim(line);
    if (line.empty() || line.starts_with('#')) continue;
    const auto fail = [&](const std::string& why) { throw UsageError(fmt::format("{}:{}: {}", path, number, why)); };
    const std::string kind = line.substr(0, line.find_first_of(" \t"));
    const std::string place = boost::trim_copy(line.substr(kind.size()));
    const std::string pattern = boost::trim_copy(place.substr(place.find(':') + 1));
    if (kind != "*" && !kind_named(kind)) fail(fmt::format("there is no kind of finding `{}`", kind));
    if ((!place.starts_with("function:") && !place.starts_with("file:")) || pattern.empty())
      fail("expected `function:NAME` or `file:NAME` after the kind");
    rules_.push_back({kind, place.starts_with("file:"), pattern});
  }
}

bool Suppressions::Rule::matches(const finding& found) const {
  // A name may leave out its folders, or its namespaces.
  const auto fits = [&](const std::string& name) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0 ||
           fnmatch(((by_file ? "*/" : "*[: ]") + pattern).c_str(), name.c_str(), 0) == 0;
  };
  const auto names = [&](const source_line& line) {
    return by_file ? fits(line.file) : fits(line.function) || fits(line.function.substr(0, line.function.find('<')));
  };
  // Callers do not count: a finding shows one call of a helper, and stands for them all.
  return (kind == "*" || kind == name_of(found.kind)) &&
         ((!by_file && fits(found.kernel)) || std::ranges::any_of(found.sites, names));
}

void Suppressions::apply(results& found) const {
  std::erase_if(found.findings, [&](const finding& each) {
    const bool is_listed = std::ranges::any_of(rules_, [&](const Rule& rule) { return rule.matches(each); });
    if (is_listed) merge_finding(found.suppressed, each);
    return is_listed;
  });
}

}  // namespace warpcheck::sim
