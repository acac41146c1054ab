#pragma once

#include <nlohmann/json_fwd.hpp>

#include <filesystem>

#include "sim/options/options.hpp"

namespace warpcheck::sim {

/// The files that `--json`, `--html` and `--sarif` name.
class ReportFiles {
 public:
  /// Fixes the paths, since the program may change directory.
  explicit ReportFiles(const Options& options);

  [[nodiscard]] bool empty() const { return json_.empty() && html_.empty() && sarif_.empty(); }
  /// Throws UsageError if one of them is the input.
  void refuse_to_overwrite(const std::filesystem::path& input) const;
  /// Throws std::system_error.
  void write(const nlohmann::ordered_json& report) const;

 private:
  std::filesystem::path json_, html_, sarif_;
  std::filesystem::path directory_ = std::filesystem::current_path();
};

}  // namespace warpcheck::sim
