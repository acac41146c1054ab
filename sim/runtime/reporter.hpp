#pragma once

#include <warpcheck/report.hpp>

#include <functional>
#include <mutex>
#include <optional>

#include "sim/options/options.hpp"
#include "sim/report/hardware_summary.hpp"
#include "sim/report/report_files.hpp"
#include "sim/report/suppressions.hpp"
#include "sim/runtime/explore_program.hpp"

namespace warpcheck::sim {

/// The program's findings so far, and its verdict. Any thread may call it.
class Reporter {
 public:
  /// Throws UsageError if a report cannot be written, or the suppressions cannot be read.
  explicit Reporter(const Options& options);

  /// Prints what is new.
  void add(results found);
  void add_gap(std::string gap) { add({.gaps = {std::move(gap)}}); }
  void count_launch();
  /// It must outlive this object.
  void include(const HardwareSummary& summary) { hardware_ = &summary; }
  [[nodiscard]] const Suppressions& suppressions() const { return suppressions_; }
  [[nodiscard]] bool writes_files() const { return !files_.empty(); }
  [[nodiscard]] const results& so_far() const { return results_; }
  /// Null unless the program is being explored.
  Branches* branches() { return branches_ ? &*branches_ : nullptr; }

  /// Sets how to ask the launch now running for what it has found so far; null when none runs.
  void watch(std::function<results()> running);
  /// Prints the errors that the running launch has found, without waiting for its end.
  void preview();

  /// Writes the final report, once. Returns the exit status, unless it is to be the program's own.
  std::optional<int> finish();

 private:
  void write_files(const results& found) const;
  void print_once(const finding& found);

  const Options* options_;
  ReportFiles files_;
  Suppressions suppressions_;
  std::optional<Branches> branches_;
  const HardwareSummary* hardware_ = nullptr;
  std::recursive_mutex mutex_;
  results results_;
  std::vector<finding> printed_;
  std::function<results()> running_;
  std::uint64_t launches_ = 0;
  bool finished_ = false;
};

}  // namespace warpcheck::sim
