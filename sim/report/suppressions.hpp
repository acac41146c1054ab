#pragma once

#include <warpcheck/report.hpp>

namespace warpcheck::sim {

/// The findings that the user has chosen to live with; docs/reports.md gives the file's format.
class Suppressions {
 public:
  /// An empty path gives none. Throws UsageError, with the line.
  explicit Suppressions(const std::string& path);

  /// Moves the findings that match to `suppressed`.
  void apply(results& found) const;

 private:
  struct Rule {
    std::string kind;
    bool by_file;
    std::string pattern;

    [[nodiscard]] bool matches(const finding& found) const;
  };

  std::vector<Rule> rules_;
};

}  // namespace warpcheck::sim
