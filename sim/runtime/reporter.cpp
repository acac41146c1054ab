#include "sim/runtime/reporter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "sim/report/json.hpp"
#include "sim/report/merge.hpp"
#include "sim/report/render.hpp"
#include "sim/report/terminal.hpp"

namespace warpcheck::sim {
Reporter::Reporter(const Options& options) : options_(&options), files_(options), suppressions_(options.suppress) {
  // The program may be killed before it can write anything.
  write_files({.gaps = {"the program has not ended, or was killed"}});
  if (options.explores) branches_.emplace(options, files_);
}

void Reporter::write_files(const results& found) const try {
  if (files_.empty()) return;
  Json report = json_of(found);
  if (hardware_ != nullptr) report["hardware"] = json_of(*hardware_);
  files_.write(report);
} catch (const std::system_error& error) {
  throw UsageError(error.what());
}

void Reporter::print_once(const finding& found) {
  if (std::ranges::any_of(printed_, [&](const finding& shown) { return same_cause(shown, found); })) return;
  printed_.push_back(found);
  print_report(render_finding(found));
}

void Reporter::add(results found) {
  const std::scoped_lock lock(mutex_);
  suppressions_.apply(found);
  results fresh = merge_results(results_, std::move(found));
  if (branches_) return;
  for (const finding& each : std::exchange(fresh.findings, {})) print_once(each);
  print_report(render_text(fresh));
}

void Reporter::count_launch() {
  const std::scoped_lock lock(mutex_);
  ++launches_;
}

void Reporter::watch(std::function<results()> running) {
  const std::scoped_lock lock(mutex_);
  running_ = std::move(running);
}

void Reporter::preview() {
  const std::scoped_lock lock(mutex_);
  if (!running_ || finished_) return;
  for (const finding& each : running_().findings) {
    if (each.severity == severity::error) print_once(each);
  }
}

std::optional<int> Reporter::finish() {
  const std::scoped_lock lock(mutex_);
  if (running_) add(std::exchange(running_, nullptr)());
  if (options_->debugs && !has_error(results_))
    add_gap("--debug does not inline, and so takes all calls of a helper's barrier for one");
  const auto errors =
      static_cast<std::uint64_t>(std::ranges::count(results_.findings, severity::error, &finding::severity));
  const std::uint64_t warnings = results_.findings.size() - errors + results_.notices.size();
  const std::optional<int> status = branches_ ? 0 : exit_status(results_, options_->strict);
  if (std::exchange(finished_, true)) return status;

  if (branches_) {
    branches_->file(results_, true);
    return status;
  }

  if (hardware_ != nullptr) print_report(render_text(*hardware_));
  const bool checks_are_off = options_->checks == "none";
  const std::size_t suppressed = results_.suppressed.size();
  if (errors + warnings + suppressed > 0 || status || !options_->command.empty()) {
    const std::string verdict =
        errors + warnings > 0 ? counted(errors, "error", "errors") + ", " + counted(warnings, "warning", "warnings")
        : checks_are_off      ? "no checks"
                              : "no findings";
    print_report(fmt::format("warpcheck: {} in {}{}{}\n", verdict, counted(launches_, "launch", "launches"),
                             suppressed > 0 ? fmt::format("; {} suppressed", suppressed) : "",
                             results_.gaps.empty() ? "" : "; the check is incomplete"));
  }
  results final_results = results_;
  if (checks_are_off) final_results.gaps.emplace_back("--checks none was given");
  try {
    write_files(final_results);
  } catch (const UsageError& error) {
    print_report(fmt::format("warpcheck: {}\n", error.what()));
    return status.value_or(kExitIncomplete);
  }
  return status;
}

}  // namespace warpcheck::sim
