#include "sim/options/options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <filesystem>
#include <regex>

#include "models/device_profile.hpp"
#include "models/models.hpp"

namespace warpcheck {
namespace {

constexpr const char* kHandOver = "WARPCHECK_RUN";

// CLI11's own checks for these are static objects, which the runtime would use before they are made.
std::string check_positive(const std::string& number) {
  return std::strtod(number.c_str(), nullptr) > 0 ? "" : number + " is not a number above 0";
}
std::string check_not_negative(const std::string& number) {
  return number.contains('-') ? number + " is negative" : "";
}
std::string check_file(const std::string& path) {
  return std::filesystem::exists(path) && !std::filesystem::is_directory(path) ? "" : path + " is not a file";
}

std::string check_regex(const std::string& pattern) {
  try {
    static_cast<void>(std::regex(pattern));
    return {};
  } catch (const std::regex_error& error) {
    return error.what();
  }
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Options, model, device, jobs, checks, strict, json, html, sarif, suppress, debugs,
                                   against, kernel, launches, timeout, explores, budget, shard, witness, command,
                                   program_arguments)

std::pair<unsigned, unsigned> parse_shard(const std::string& text) {
  std::smatch parts;
  if (!std::regex_match(text, parts, std::regex(R"(([1-9]\d{0,5})/(\d{1,6}))")) ||
      std::stoul(parts[1]) > std::stoul(parts[2])) {
    throw UsageError(fmt::format("--shard takes I/N with I from 1 to N, not `{}`", text));
  }
  return {std::stoul(parts[1]), std::stoul(parts[2])};
}

void add_model_options(CLI::App& app, Options& options) {
  std::vector<std::string> names;
  names.reserve(models::kBuiltIn.size());
  for (const model* known : models::kBuiltIn) names.emplace_back(known->name);
  app.add_option("--model", options.model, "Memory model (default: ptx; cxx for HIP and SYCL)")
      ->check(CLI::IsMember(names));
  app.add_option("--json", options.json, "Also write the report to this file")->type_name("PATH");
  app.add_option("--html", options.html, "Also write it as a page to step through")->type_name("PATH");
  app.add_option("--sarif", options.sarif, "Also write it as SARIF")->type_name("PATH");
}

void add_budget_option(CLI::App& app, Options& options) {
  app.add_option("--budget", options.budget, "Give up on a search after this many graphs")
      ->capture_default_str()
      ->check(check_positive);
}

void add_options(CLI::App& app, Options& options) {
  constexpr unsigned kMaxJobs = 256;
  std::vector<std::string> device_names;
  for (const models::DeviceProfile& known : models::device_profiles()) device_names.emplace_back(known.name);

  add_model_options(app, options);
  if (options.explores) {
    add_budget_option(app, options);
    app.add_option("--shard", options.shard, "Search only the Ith of N parts")->type_name("I/N")->each(parse_shard);
    app.add_option("--witness", options.witness, "Replay one outcome, and show its events")
        ->check([](const std::string& text) {
          return std::regex_match(text, std::regex(R"(\d+(\.\d+)*)")) ? ""
                                                                      : "a witness is numbers with dots between them";
        });
  }
  app.add_option("--device", options.device, "GPU to simulate (default: " + device_names.front() + ")")
      ->check(CLI::IsMember(device_names));
  app.add_option("--seed", options.seed, "Run on one core, repeatably, with the schedules of this seed")
      ->check(check_not_negative);
  app.add_option("--jobs", options.jobs, "Cores to use (default: all)")->check(CLI::Range(1U, kMaxJobs));
  if (!options.explores)
    app.add_option("--checks", options.checks, "`none` only runs the kernels")->check(CLI::IsMember({"all", "none"}));
  app.add_flag("--strict", options.strict, "Fail on warnings too");
  app.add_option("--suppress", options.suppress, "Leave out, and count, the findings that this file lists")
      ->type_name("FILE")
      ->check(check_file);
  app.add_option("--kernel", options.kernel, "Check only kernels whose name matches")
      ->type_name("REGEX")
      ->check(check_regex);
  app.add_option("--launches", options.launches, "Check only the first N launches")
      ->type_name("N")
      ->check(check_positive);
  app.add_option("--timeout", options.timeout, "Stop after this long, and report what was found")
      ->type_name("SECONDS")
      ->check(check_positive);
}

namespace {

template <class Range, class Name>
const auto& find_named(const Range& all, std::string_view wanted, std::string_view what, Name name_of) {
  std::vector<std::string_view> names;
  for (const auto& each : all) {
    if (name_of(each) == wanted || wanted.empty()) return each;
    names.push_back(name_of(each));
  }
  throw UsageError(fmt::format("there is no {} `{}`; there are {}", what, wanted, fmt::join(names, ", ")));
}

}  // namespace

const model& model_named(std::string_view name) {
  return *find_named(models::kBuiltIn, name, "model", [](const model* each) { return each->name; });
}

const models::DeviceProfile& device_named(std::string_view name) {
  return find_named(models::device_profiles(), name, "device", [](const auto& each) { return each.name; });
}

void export_options(const Options& options) {
  nlohmann::json fields = options;
  if (options.seed) fields["seed"] = *options.seed;
  // Paths and arguments need not be UTF-8, which JSON text demands.
  setenv(kHandOver, nlohmann::json(nlohmann::json::to_cbor(fields)).dump().c_str(), 1);
}

Options import_options() {
  Options options;
  if (const char* exported = std::getenv(kHandOver)) {
    const auto fields = nlohmann::json::from_cbor(nlohmann::json::parse(exported).get<std::vector<std::uint8_t>>());
    fields.get_to(options);
    if (fields.contains("seed")) options.seed = fields["seed"];
    unsetenv(kHandOver);
  } else if (const char* given = std::getenv("WARPCHECK_OPTIONS")) {
    CLI::App app;
    app.set_help_flag();
    add_options(app, options);
    try {
      app.parse(std::string(given), false);
    } catch (const CLI::ParseError& error) {
      throw UsageError(std::string("in WARPCHECK_OPTIONS: ") + error.what());
    }
  }
  return options;
}

}  // namespace warpcheck
