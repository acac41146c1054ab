#include "sim/report/sarif.hpp"

#include <fmt/format.h>

#include <set>

#include "sim/driver/toolchain.hpp"

namespace warpcheck::sim {
namespace {

std::string uri_of(const std::filesystem::path& file, const std::filesystem::path& root) {
  const std::string relative = file.lexically_relative(root);
  const bool is_below = !relative.empty() && !relative.starts_with("..");
  std::string uri = is_below || file.is_relative() ? "" : "file://";
  for (const unsigned char letter : is_below ? relative : file.string()) {
    const bool is_plain = std::isalnum(letter) != 0 || std::string_view("/._-~").contains(static_cast<char>(letter));
    uri += is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
  }
  return uri;
}

Json message(const std::string& text) { return {{"text", text}}; }

Json result_of(const Json& found, const std::filesystem::path& root) {
  std::string text = found["message"];
  for (const Json& note : found["notes"]) text += '\n' + note.get<std::string>();
  if (!found["help"].get<std::string>().empty()) text += "\nhelp: " + found["help"].get<std::string>();
  Json result{{"ruleId", found["kind"]},    {"level", found["severity"]},
              {"message", message(text)},   {"occurrenceCount", std::max<std::uint64_t>(1, found["count"])},
              {"locations", Json::array()}, {"relatedLocations", Json::array()}};
  for (const Json& place : found["sites"]) {
    const Json file{{"uri", uri_of(place["file"].get<std::string>(), root)}};
    const Json region{{"startLine", std::max(1, place["line"].get<int>())}};
    Json& into = result[result["locations"].empty() ? "locations" : "relatedLocations"];
    into.push_back({{"id", result["locations"].size() + result["relatedLocations"].size()},
                    {"physicalLocation", {{"artifactLocation", file}, {"region", region}}},
                    {"message", message(fmt::format("{} {}", place["action"].get<std::string>(),
                                                    place["actor"].get<std::string>()))}});
  }
  return result;
}

}  // namespace

Json sarif_of(const Json& report, const std::filesystem::path& root) {
  Json all = Json::array();
  Json rules = Json::array();
  std::set<std::string> kinds;
  for (const Json& found : report.value("findings", Json::array())) {
    all.push_back(result_of(found, root));
    if (kinds.insert(found["kind"]).second) rules.push_back({{"id", found["kind"]}});
  }
  Json remarks = Json::array();
  for (const auto& [field, level] : {std::pair("gaps", "error"), std::pair("notices", "warning")}) {
    for (const Json& text : report.value(field, Json::array()))
      remarks.push_back({{"level", level}, {"message", message(text)}});
  }
  const Json tool{{"driver", {{"name", "warpcheck"}, {"version", driver::kVersion}, {"rules", rules}}}};
  const Json invocation{{"executionSuccessful", report.value("gaps", Json::array()).empty()},
                        {"toolExecutionNotifications", remarks}};
  const Json run{{"tool", tool}, {"invocations", Json::array({invocation})}, {"results", all}};
  return {
      {"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}, {"runs", Json::array({run})}};
}

}  // namespace warpcheck::sim
