// The JSON report, from which the HTML and SARIF reports are made too.
#pragma once

#include <warpcheck/report.hpp>

#include <nlohmann/json.hpp>

#include "sim/report/hardware_summary.hpp"

namespace warpcheck::sim {

using Json = nlohmann::ordered_json;

inline constexpr int kReportVersion = 1;

Json json_of(const results& found);
Json json_of(const OutcomeTable& table);
Json json_of(const HardwareSummary& summary);

/// Paths and output need not be UTF-8, so bad bytes are replaced.
std::string json_text(const Json& report);

}  // namespace warpcheck::sim
