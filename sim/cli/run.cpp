#include <CLI/CLI.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>

#include "sim/cli/commands.hpp"
#include "sim/driver/cache.hpp"
#include "sim/options/options.hpp"
#include "sim/report/json_text.hpp"

namespace warpcheck::cli {

int run(const std::string& invoked_as, const std::string& command, const Command& words) {
  Options options{.explores = command == "explore"};
  CLI::App app(std::string(options.explores ? "Lists every output that the memory model allows a small program."
                                            : "Builds a CUDA, HIP or C++ program and runs it with every check on.") +
                   "\n  warpcheck " + command + " FILE... [nvcc flags] [OPTIONS] [-- ARGUMENTS]\n",
               "warpcheck " + command);
  add_options(app, options);

  // nvcc's flags do not follow the usual syntax, so the two kinds are parted first.
  const auto end = std::ranges::find(words, "--");
  Command own;
  Command flags;
  options.command = {invoked_as, command};
  for (auto word = words.begin(); word != end; ++word) {
    const std::string name = word->substr(0, word->find('='));
    const CLI::Option* option = name.starts_with('-') ? app.get_option_no_throw(name) : nullptr;
    const auto last =
        option != nullptr && option->get_items_expected() > 0 && name == *word && word + 1 != end ? word + 1 : word;
    Command& kind = option != nullptr ? own : flags;
    kind.insert(kind.end(), word, last + 1);
    if (name != "--json" && name != "--jobs") options.command.insert(options.command.end(), word, last + 1);
    word = last;
  }
  if (end != words.end()) options.program_arguments.assign(end + 1, words.end());
  if (!parse_or_show_help(app, own)) return 0;

  const driver::Job job = driver::parse_nvcc_flags(flags, device_named(options.device));
  if (job.goal != driver::Goal::program)
    throw UsageError("`run` builds a whole program; use `warpcheck cc` for a part");
  for (const driver::Input& input : job.inputs) refuse_to_overwrite(options.json, {input.path});
  std::filesystem::path program;
  try {
    program = driver::cached_program(job, flags);
  } catch (const std::exception& error) {
    // A report from an earlier run must not outlive a build that fails.
    const nlohmann::json report{
        {"version", 1}, {"verdict", "incomplete"}, {"findings", nlohmann::json::array()}, {"gaps", {error.what()}}};
    const bool is_usage = dynamic_cast<const UsageError*>(&error) != nullptr;
    if (!options.json.empty() && (!is_usage || options.json.ends_with(".json"))) {
      std::ofstream(options.json) << json_text(report);
    }
    throw;
  }
  export_options(options);
  Command arguments{std::filesystem::path(job.inputs.front().path).replace_extension()};
  arguments.insert(arguments.end(), options.program_arguments.begin(), options.program_arguments.end());
  replace_process(program, arguments);
}

}  // namespace warpcheck::cli
