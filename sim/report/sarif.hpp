#pragma once

#include <filesystem>

#include "sim/report/json.hpp"

namespace warpcheck::sim {

/// A JSON report as SARIF 2.1.0. Files below `root` get relative names, as code-review tools want them.
Json sarif_of(const Json& report, const std::filesystem::path& root);

}  // namespace warpcheck::sim
