// `record` and `diff`.
#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "sim/cli/commands.hpp"
#include "sim/cli/program_line.hpp"
#include "sim/driver/gpu_run.hpp"
#include "sim/litmus/decide.hpp"
#include "sim/litmus/gpu_source.hpp"
#include "sim/report/json.hpp"
#include "sim/report/merge.hpp"
#include "sim/report/render.hpp"
#include "sim/report/report_files.hpp"
#include "sim/report/terminal.hpp"

namespace warpcheck::cli {
namespace {

constexpr std::uint64_t kLitmusInstances = 10'000'000;

bool is_litmus(const ProgramLine& line) {
  const auto tests =
      std::ranges::count_if(line.flags, [](const std::string& word) { return word.ends_with(".litmus"); });
  if (tests > 0 && tests < std::ssize(line.flags))
    throw UsageError("litmus tests take no other file, and no flag of nvcc's");
  return tests > 0;
}

void add_gpu_options(CLI::App& app, driver::GpuOptions& gpu) {
  app.add_option(
         "--instances", gpu.instances,
         "Repeat each small launch this often, and count its outcomes (default: not at all; 10^7 for a litmus test)")
      ->type_name("N")
      ->check(CLI::PositiveNumber.description(""));
  app.add_option("--nvcc", gpu.nvcc, "NVIDIA's compiler")->type_name("PATH")->capture_default_str();
}

record::Record run_on_gpu(const ProgramLine& line, driver::GpuOptions gpu) {
  if (!is_litmus(line)) return driver::record_program(line.job(), line.options.program_arguments, gpu);
  record::Record made;
  std::vector<litmus::Test> runnable;
  for (const std::string& file : line.flags) {
    const std::string text = read_text(file);
    litmus::Test test = litmus::parse(text, file);
    record::LitmusTest& entry = made.litmus.emplace_back(record::LitmusTest{
        std::filesystem::path(file).filename(), record::digest_of_source(text), litmus::why_not_on_gpu(test)});
    for (const auto& [name, term] : litmus::terms_of(test)) entry.terms.push_back(name);
    if (entry.skipped.empty()) runnable.push_back(std::move(test));
  }
  if (gpu.instances == 0) gpu.instances = kLitmusInstances;
  driver::record_litmus(litmus::gpu_source(runnable), gpu, made);
  return made;
}

sim::OutcomeTable tabulate(const litmus::Test& test, const record::LitmusTest& recorded, const std::string& file,
                           std::uint64_t budget) {
  sim::OutcomeTable table = litmus::outcome_table(test, budget);
  table.title += fmt::format(" ({})", file);
  for (const record::SeenState& seen : recorded.states) {
    std::map<std::string, litmus::Value> values;
    for (std::size_t index = 0; index < seen.words.size(); ++index) values[recorded.terms[index]] = seen.words[index];
    table.rows[litmus::spell_state(values)].count += seen.count;
  }
  return table;
}

int diff_litmus(const ProgramLine& line, const record::Record& recorded) {
  const Options& options = line.options;
  sim::HardwareSummary summary{recorded.device, recorded.toolkit};
  results found;
  for (const std::string& file : line.flags) {
    const std::string text = read_text(file);
    const litmus::Test test = litmus::parse(text, file);
    const auto entry = std::ranges::find(recorded.litmus, record::digest_of_source(text), &record::LitmusTest::source);
    if (entry == recorded.litmus.end())
      throw UsageError(
          fmt::format("{} is stale: it does not have {} as that is now; record again", options.against, file));
    if (!entry->skipped.empty()) {
      found.gaps.push_back(fmt::format("{} was not run, as {}", file, entry->skipped));
      continue;
    }
    summary.tables.push_back(tabulate(test, *entry, file, options.budget));
    site where;
    where.action = "litmus test";
    where.file = file;
    where.line = 1;
    sim::merge_results(found, summary.tables.back().judge(model_named(options.model).name, where));
  }
  sim::print_report(sim::render_text(found) + sim::render_text(summary));
  sim::Json report = sim::json_of(found);
  report["hardware"] = sim::json_of(summary);
  sim::ReportFiles(options).write(report);
  return sim::exit_status(found, options.strict).value_or(0);
}

/// Also gives the program the arguments that it had on the GPU.
void refuse_if_stale(ProgramLine& line, const record::Record& recorded) {
  Options& options = line.options;
  if (recorded.source != driver::digest_of_program(line.job())) {
    throw UsageError(
        fmt::format("{} is stale: it was made from another version of {}, or with other -D flags; record again",
                    options.against, recorded.files.empty() ? "litmus tests" : recorded.files.front()));
  }
  if (!options.program_arguments.empty() && options.program_arguments != recorded.arguments)
    throw UsageError(
        fmt::format("{} was made with the arguments `{}`", options.against, fmt::join(recorded.arguments, " ")));
  options.program_arguments = recorded.arguments;
}

}  // namespace

int make_record(const Command& words) {
  ProgramLine line;
  driver::GpuOptions gpu;
  std::string output;
  CLI::App app(
      "Runs a program, or litmus tests, on this machine's GPU, and keeps what it did for `warpcheck diff`.\n"
      "  warpcheck record FILE... -o RECORD [nvcc flags] [OPTIONS] [-- ARGUMENTS]\n",
      "warpcheck record");
  app.add_option("-o", output, "The record to write")->type_name("RECORD")->required();
  add_gpu_options(app, gpu);
  if (!line.parse(app, words)) return 0;
  for (const std::string& word : line.flags) {
    if (std::error_code ignored; std::filesystem::equivalent(word, output, ignored))
      throw UsageError("the record would overwrite " + word);
  }
  const record::Record made = run_on_gpu(line, gpu);
  record::save(made, output);
  fmt::print(stderr, "warpcheck: recorded {} on {} in {}\n",
             made.litmus.empty() ? sim::counted(made.launches.size(), "launch", "launches")
                                 : sim::counted(made.litmus.size(), "test", "tests"),
             made.device, output);
  return 0;
}

int diff(const Command& words) {
  ProgramLine line;
  driver::GpuOptions gpu;
  CLI::App app(
      "Checks a program, or litmus tests, and compares the simulator with a GPU.\n"
      "  warpcheck diff FILE... [--against RECORD] [nvcc flags] [OPTIONS] [-- ARGUMENTS]\n",
      "warpcheck diff");
  app.add_option("--against", line.options.against, "From `warpcheck record` (default: record now, on this machine)")
      ->type_name("RECORD")
      ->check(CLI::ExistingFile.description(""));
  add_gpu_options(app, gpu);
  add_options(app, line.options);
  if (!line.parse(app, words)) return 0;
  std::optional<int> status;
  reporting_failure(line.options, [&] {
    if (line.options.against.empty()) {
      const ScratchDirectory scratch;
      record::save(run_on_gpu(line, gpu), scratch / "record");
      line.options.against = keep_open(scratch / "record");
    }
    const record::Record recorded = record::load(line.options.against);
    if (is_litmus(line)) {
      status = diff_litmus(line, recorded);
    } else {
      refuse_if_stale(line, recorded);
    }
  });
  if (status) return *status;
  line.run();
}

}  // namespace warpcheck::cli
