// `warpcheck explore`. The process forks after each launch, once for each state that the launch may leave. Every branch
// runs the program to its end and files its output and findings, which the first process gathers.
#pragma once

#include <warpcheck/report.hpp>

#include <chrono>
#include <functional>

#include "sim/report/report_files.hpp"

namespace warpcheck::sim {

class Branches {
 public:
  /// Call it before the program starts. It returns only in a child, which is the first branch.
  Branches(const Options& options, const ReportFiles& files);

  /// Returns the number of an alternative, in one new process for each. The caller's own process does not return.
  std::size_t split(std::size_t count, const std::function<std::vector<std::string>(std::size_t)>& witness);
  /// `--shard` divides the first launch that is explored.
  [[nodiscard]] bool is_at_first_launch() const { return path_.empty(); }
  /// A branch that is not `complete` has no outcome.
  void file(const results& found, bool is_complete) const;

 private:
  static void capture_output();
  void limit_time() const;
  void wait_for_one() const;
  [[noreturn]] void gather(const ReportFiles& files) const;

  const Options* options_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  int records_ = -1;
  std::vector<std::size_t> wanted_;
  std::vector<std::size_t> path_;
  std::vector<std::string> events_;
  bool has_split_ = false;
};

}  // namespace warpcheck::sim
