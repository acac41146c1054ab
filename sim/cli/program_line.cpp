#include "sim/cli/program_line.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>

#include "sim/cli/commands.hpp"
#include "sim/driver/builder.hpp"
#include "sim/driver/cache.hpp"
#include "sim/report/json.hpp"
#include "sim/report/report_files.hpp"

namespace warpcheck::cli {

bool ProgramLine::parse(CLI::App& app, const Command& words) {
  // nvcc's flags do not follow the usual syntax, so the two kinds are parted first.
  const auto end = std::ranges::find(words, "--");
  constexpr std::array kNotReplayed{"--json", "--html", "--sarif", "--jobs", "--debug"};
  Command own;
  options.command.assign(words.begin(), words.begin() + 2);
  for (auto word = words.begin() + 2; word != end; ++word) {
    const std::string name = word->substr(0, word->find('='));
    const CLI::Option* option = name.starts_with('-') ? app.get_option_no_throw(name) : nullptr;
    const auto last =
        option != nullptr && option->get_items_expected() > 0 && name == *word && word + 1 != end ? word + 1 : word;
    Command& kind = option != nullptr ? own : flags;
    kind.insert(kind.end(), word, last + 1);
    if (std::ranges::count(kNotReplayed, name) == 0) options.command.insert(options.command.end(), word, last + 1);
    word = last;
  }
  if (end != words.end()) options.program_arguments.assign(end + 1, words.end());
  if (!parse_or_show_help(app, own)) return false;

  const sim::ReportFiles reports(options);
  for (const std::string& word : flags) reports.refuse_to_overwrite(word);
  reports.refuse_to_overwrite(options.against);
  reports.refuse_to_overwrite(options.suppress);
  return true;
}

driver::Job ProgramLine::job() const {
  driver::Job parsed = driver::parse_nvcc_flags(flags, device_named(options.device));
  if (parsed.goal != driver::Goal::program)
    throw UsageError("this command builds a whole program; use `warpcheck cc` for a part");
  parsed.for_debugger = options.debugs;
  parsed.is_unchecked = options.checks == "none" && options.against.empty() && !options.explores && !options.debugs;
  return parsed;
}

void ProgramLine::run() const {
  const driver::Job parsed = job();
  std::filesystem::path program;
  reporting_failure(options, [&] { program = driver::cached_program(parsed, flags); });
  export_options(options);
  Command arguments{std::filesystem::path(parsed.inputs.front().path).replace_extension()};
  if (options.debugs) {
    arguments = {"gdb",    "-q",   "-return-child-result", "-x", driver::shared_file("debugger.py"), "-ex", "run",
                 "--args", program};
    program = "gdb";
    arguments.insert(arguments.end(), options.program_arguments.size(), std::string(kArgumentUnderDebugger));
  } else {
    arguments.append_range(options.program_arguments);
  }

  replace_process(program, arguments);
}

void reporting_failure(const Options& options, const std::function<void()>& work) try {
  work();
} catch (const std::exception& error) {
  // After a slip such as `--json a.cu`, the path may be that of the user's source.
  const auto is_report = [](const std::string& path, const char* extension) {
    return path.empty() || path.ends_with(extension);
  };
  if (dynamic_cast<const UsageError*>(&error) == nullptr ||
      (is_report(options.json, ".json") && is_report(options.html, ".html") && is_report(options.sarif, ".sarif"))) {
    sim::ReportFiles(options).write(sim::json_of(results{.gaps = {error.what()}}));
  }
  throw;
}

}  // namespace warpcheck::cli
