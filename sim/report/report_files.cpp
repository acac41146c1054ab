#include "sim/report/report_files.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "sim/platform/files.hpp"
#include "sim/report/json.hpp"
#include "sim/report/page.hpp"
#include "sim/report/sarif.hpp"

namespace warpcheck::sim {
namespace {

std::filesystem::path fixed(const std::string& path) {
  return path.empty() ? std::filesystem::path() : std::filesystem::absolute(path);
}

void add_sources(const Json& part, Json& sources) {
  if (!part.is_structured()) return;
  if (part.contains("file") && !sources.contains(part["file"]))
    sources[part["file"].get<std::string>()] = lines_of(part["file"].get<std::string>());
  for (const Json& inner : part) add_sources(inner, sources);
}

/// The page's script builds it from this data, and sets all of it as text.
std::string page_for(Json report) {
  Json sources = Json::object();
  add_sources(report, sources);
  report["sources"] = std::move(sources);
  return boost::replace_first_copy(std::string(kPage), "REPORT_AS_JSON",
                                   boost::replace_all_copy(json_text(report), "<", "\\u003c"));
}

}  // namespace

ReportFiles::ReportFiles(const Options& options)
    : json_(fixed(options.json)), html_(fixed(options.html)), sarif_(fixed(options.sarif)) {}

void ReportFiles::refuse_to_overwrite(const std::filesystem::path& input) const {
  for (const std::filesystem::path* report : {&json_, &html_, &sarif_}) {
    std::error_code ignored;
    if (std::filesystem::equivalent(input, *report, ignored))
      throw UsageError("the report would overwrite " + input.string());
  }
}

void ReportFiles::write(const Json& report) const {
  if (!json_.empty()) write_file(json_, json_text(report));
  if (!html_.empty()) write_file(html_, page_for(report));
  if (!sarif_.empty()) write_file(sarif_, json_text(sarif_of(report, directory_)));
}

}  // namespace warpcheck::sim
