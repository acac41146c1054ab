#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "sim/cli/commands.hpp"
#include "sim/litmus/decide.hpp"
#include "sim/options/options.hpp"
#include "sim/report/json.hpp"
#include "sim/report/report_files.hpp"

namespace warpcheck::cli {
namespace {

void print(const std::string& file, const litmus::Test& test, const model& rules, const litmus::Decision& decision) {
  const char* verdict = !decision.gaps.empty() ? "is not decided" : decision.holds ? "holds" : "does not hold";
  fmt::print("{} ({}): under {}, the condition {}\n", test.name, file, rules.name, verdict);
  for (const std::string& gap : decision.gaps) fmt::print("  incomplete: {}\n", gap);
  fmt::print("  reachable states:{}\n", decision.states.empty() ? " none, as no execution ends" : "");
  for (const std::string& state : decision.states) fmt::print("    {}\n", state);
  const char* state =
      test.quantifier == litmus::Test::Quantifier::always ? "a state that breaks it" : "the state that it describes";
  if (decision.is_reachable) fmt::print("  {} is reached like this:\n", state);
  if (!decision.axiom.empty())
    fmt::print("  {} is forbidden by the axiom \"{}\", through the cycle:\n", state, decision.axiom);
  for (const std::string& event : decision.events) fmt::print("    {}\n", event);
}

}  // namespace

int litmus(const Command& words) {
  Options options;
  Command files;
  CLI::App app("Decides PTX litmus tests, in Dat3M's format.", "warpcheck litmus");
  app.add_option("FILE", files)->required()->check(CLI::ExistingFile.description(""));
  add_model_options(app, options);
  add_budget_option(app, options);
  if (!parse_or_show_help(app, words)) return 0;
  const sim::ReportFiles reports(options);
  for (const std::string& file : files) reports.refuse_to_overwrite(file);

  const model& rules = model_named(options.model);
  sim::Json tests = sim::Json::array();
  std::vector<std::string> gaps;
  int status = 0;
  for (const std::string& file : files) {
    // One bad file does not cost the verdicts of the others.
    try {
      const litmus::Test test = litmus::parse(read_text(file), file);
      const litmus::Decision decision = litmus::decide(test, rules, options.budget);
      print(file, test, rules, decision);
      if (!decision.gaps.empty() && status == 0) status = kExitIncomplete;
      if (!decision.gaps.empty()) gaps.push_back(file + " is not decided");
      tests.push_back({{"file", file},
                       {"name", test.name},
                       {"holds", decision.gaps.empty() ? sim::Json(decision.holds) : nullptr},
                       {"states", decision.states},
                       {"axiom", decision.axiom},
                       {"events", decision.events},
                       {"gaps", decision.gaps}});
      if (!options.html.empty()) tests.back()["table"] = sim::json_of(litmus::outcome_table(test, options.budget));
    } catch (const std::runtime_error& error) {
      gaps.emplace_back(error.what());
      const int failure = report_failure(error);
      if (status != kExitUsage) status = failure;
    }
  }
  reports.write({{"version", sim::kReportVersion}, {"model", rules.name}, {"tests", tests}, {"gaps", gaps}});
  return status;
}

}  // namespace warpcheck::cli
