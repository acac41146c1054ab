// What a comparison with a GPU has to say besides its findings.
#pragma once

#include <warpcheck/report.hpp>

#include <map>
#include <set>

namespace warpcheck::sim {

/// The final states of a small launch or a litmus test: how often a GPU reached each, and which models allow it.
struct OutcomeTable {
  struct Row {
    std::uint64_t count = 0;
    std::set<std::string> allowed_by;
  };

  std::string title;
  std::map<std::string, Row> rows;
  std::vector<std::string> models;  ///< those whose states are all known

  /// A finding for each state that was seen and that the model forbids.
  [[nodiscard]] results judge(std::string_view model, const site& where) const;
};

struct HardwareSummary {
  std::string device;
  std::string toolkit;
  std::uint64_t launches = 0;
  /// Cells that differ: by the order of threads, by rounding, and otherwise.
  std::uint64_t reordered = 0, rounded = 0, unexplained = 0;
  std::vector<OutcomeTable> tables;
};

std::string render_text(const HardwareSummary& summary);

}  // namespace warpcheck::sim
