#include "sim/runtime/reporter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <utility>

#include "sim/report/merge.hpp"
#include "sim/report/render.hpp"

namespace warpcheck::sim {
namespace {

void print(const std::string& text) { static_cast<void>(std::fputs(text.c_str(), stderr)); }

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

}  // namespace

Reporter::Reporter(const Options& options) : options_(&options) {
  if (!options.json.empty()) {
    // The program may change directory, and may be killed before it can write anything.
    json_path_ = std::filesystem::absolute(options.json);
    write_json({.gaps = {"the program has not ended, or was killed"}});
  }
  if (options.explores) branches_.emplace(options);
}

void Reporter::write_json(const results& found) const {
  if (json_path_.empty()) return;
  std::ofstream file(json_path_);
  if (!(file << render_json(found) << std::flush)) {
    throw UsageError(fmt::format("cannot write {}: {}", json_path_, std::generic_category().message(errno)));
  }
}

void Reporter::print_once(const finding& found) {
  if (std::ranges::any_of(printed_, [&](const finding& shown) { return same_cause(shown, found); })) return;
  printed_.push_back(found);
  print(render_finding(found));
}

void Reporter::add(results found) {
  const std::scoped_lock lock(mutex_);
  results fresh = merge_results(results_, std::move(found));
  if (branches_) return;
  for (const finding& each : std::exchange(fresh.findings, {})) print_once(each);
  print(render_text(fresh));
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
  const auto errors =
      static_cast<std::uint64_t>(std::ranges::count(results_.findings, severity::error, &finding::severity));
  const std::uint64_t warnings = results_.findings.size() - errors + results_.notices.size();
  const std::optional<int> status = branches_ ? 0 : exit_status(results_, options_->strict);
  if (std::exchange(finished_, true)) return status;

  if (branches_) {
    branches_->file(results_, true);
    return status;
  }

  const bool checks_are_off = options_->checks == "none";
  if (errors + warnings > 0 || status || !options_->command.empty()) {
    const std::string verdict =
        errors + warnings > 0 ? counted(errors, "error", "errors") + ", " + counted(warnings, "warning", "warnings")
        : checks_are_off      ? "no checks"
                              : "no findings";
    print(fmt::format("warpcheck: {} in {}{}\n", verdict, counted(launches_, "launch", "launches"),
                      results_.gaps.empty() ? "" : "; the check is incomplete"));
  }
  results final_results = results_;
  if (checks_are_off) final_results.gaps.emplace_back("--checks none was given");
  try {
    write_json(final_results);
  } catch (const UsageError& error) {
    print(fmt::format("warpcheck: {}\n", error.what()));
    return status.value_or(kExitIncomplete);
  }
  return status;
}

}  // namespace warpcheck::sim
