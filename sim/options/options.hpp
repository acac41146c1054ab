#pragma once

#include <warpcheck/model.hpp>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "models/device_profile.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's name
class App;
}  // namespace CLI

namespace warpcheck {

inline constexpr int kExitUsage = 64;
inline constexpr int kExitFindings = 66;
inline constexpr int kExitIncomplete = 67;

/// Something that the user has to correct before anything can be checked.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Without a shell, gdb cannot pass every word. So it passes this one, and the runtime puts the real ones back.
inline constexpr std::string_view kArgumentUnderDebugger = "ARGUMENT";

/// How a program checks itself.
struct Options {
  std::string model;  ///< empty for the default of the program's language
  std::string device;
  std::optional<std::uint64_t> seed;
  unsigned jobs = 0;  ///< 0 for every core
  std::string checks = "all";
  bool strict = false;
  std::string json, html, sarif;
  std::string suppress;
  bool debugs = false;
  std::string against;  ///< a record
  std::string kernel;
  std::uint64_t launches = UINT64_MAX;
  double timeout = 0;

  bool explores = false;
  std::uint64_t budget = 100'000'000;
  std::string shard = "1/1";
  std::string witness;

  /// Under `warpcheck run`, the command that repeats this run, in two parts between which `--seed` goes.
  std::vector<std::string> command;
  std::vector<std::string> program_arguments;
};

/// `--model`, and the report files.
void add_model_options(CLI::App& app, Options& options);
void add_budget_option(CLI::App& app, Options& options);
/// Those of `run`, or of `explore` if the options say so.
void add_options(CLI::App& app, Options& options);

/// From 1, and of how many.
std::pair<unsigned, unsigned> parse_shard(const std::string& text);

/// An empty name gives the default. They throw UsageError, listing the names, if there is none such.
const model& model_named(std::string_view name);
const models::DeviceProfile& device_named(std::string_view name);

/// Makes these the options of the checked program that this process is about to become.
void export_options(const Options& options);
/// What `warpcheck run` exported, or else what WARPCHECK_OPTIONS says. Throws UsageError.
Options import_options();

}  // namespace warpcheck
