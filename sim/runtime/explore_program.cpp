#include "sim/runtime/explore_program.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include <map>
#include <sstream>
#include <utility>

#include "sim/platform/cores.hpp"
#include "sim/report/json.hpp"
#include "sim/report/merge.hpp"
#include "sim/report/render.hpp"
#include "sim/report/terminal.hpp"
#include "sim/runtime/lifetime.hpp"

namespace warpcheck {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(source_line, file, line, function)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(site, file, line, function, action, actor, callers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(event, file, line, action, actor, location, value, found, read_from, is_at_fault)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(edit, file, line, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(finding, kind, severity, message, sites, notes, kernel, memory, help, cause, fix,
                                   witness)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(results, findings, gaps, notices, suppressed)

}  // namespace warpcheck

namespace warpcheck::sim {
namespace {

using Filed = nlohmann::json;

int temporary_file() {
  std::FILE* file = std::tmpfile();
  if (file == nullptr) throw std::system_error(errno, std::generic_category(), "cannot make a temporary file");
  fcntl(fileno(file), F_SETFL, O_APPEND);
  return fileno(file);
}

std::string contents_of(int file) {
  std::string text(static_cast<std::size_t>(std::max<off_t>(0, lseek(file, 0, SEEK_END))), '\0');
  text.resize(static_cast<std::size_t>(std::max<ssize_t>(0, pread(file, text.data(), text.size(), 0))));
  return text;
}

void append(int file, const void* bytes, std::size_t size) {
  if (write(file, bytes, size) != static_cast<ssize_t>(size)) _exit(kExitIncomplete);
}

pid_t fork_or_exit() {
  const pid_t child = fork();
  if (child < 0) _exit(kExitIncomplete);
  return child;
}

}  // namespace

Branches::Branches(const Options& options, const ReportFiles& files) : options_(&options), records_(temporary_file()) {
  std::istringstream numbers(options.witness);
  for (std::size_t number = 0; numbers >> number; numbers.ignore()) wanted_.push_back(number);
  if (fork_or_exit() == 0) {
    dup2(temporary_file(), STDOUT_FILENO);
    limit_time();
    return;
  }
  wait_for_one();
  gather(files);
}

void Branches::capture_output() {
  const std::string so_far = contents_of(STDOUT_FILENO);
  dup2(temporary_file(), STDOUT_FILENO);
  append(STDOUT_FILENO, so_far.data(), so_far.size());
}

void Branches::limit_time() const {
  if (options_->timeout == 0) return;
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
  alarm(1 + static_cast<unsigned>(std::max(0.0, options_->timeout - spent.count())));
}

void Branches::wait_for_one() const {
  int status = 0;
  if (wait(&status) < 0 || status == 0) return;
  const bool timed_out = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
  file({.gaps = {timed_out ? "--timeout stopped the search" : "a branch of the program ended before it could report"}},
       false);
}

std::size_t Branches::split(std::size_t count, const std::function<std::vector<std::string>(std::size_t)>& witness) {
  const auto take = [&](std::size_t index) {
    path_.push_back(index);
    // Describing events is slow.
    if (!wanted_.empty() || !options_->html.empty()) std::ranges::copy(witness(index), std::back_inserter(events_));
    return index;
  };
  if (!wanted_.empty()) {
    if (path_.size() < wanted_.size() && wanted_[path_.size()] < count) return take(wanted_[path_.size()]);
    file({.gaps = {"--witness does not fit this program and these options"}}, false);
    _exit(0);
  }
  if (count == 1) return take(0);

  flush_output();
  const bool is_first_split = !std::exchange(has_split_, true);
  const std::size_t at_once = is_first_split ? cores_for(options_->jobs) : 1;
  for (std::size_t index = 0; index < count + at_once; ++index) {
    if (index >= at_once) wait_for_one();
    if (index >= count || fork_or_exit() != 0) continue;
    adopt_process();
    capture_output();
    limit_time();
    // What the program says on standard error is shown for one branch only.
    if (index > 0) dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    return take(index);
  }
  _exit(0);
}

void Branches::file(const results& found, bool is_complete) const {
  flush_output();
  Filed record{{"results", found}};
  if (is_complete) {
    record["stdout"] = contents_of(STDOUT_FILENO);
    record["path"] = path_;
    record["events"] = events_;
  }
  const std::vector<std::uint8_t> bytes = Filed::to_cbor(record);
  append(records_, bytes.data(), bytes.size());
}

void Branches::gather(const ReportFiles& files) const {
  results found;
  std::map<std::string, Filed> outcomes;
  std::istringstream records(contents_of(records_));
  while (records.peek() != EOF) {
    Filed record = Filed::from_cbor(records, false);
    auto filed = record["results"].get<results>();
    for (finding& each : filed.findings) each.count = 0;
    merge_results(found, std::move(filed));
    if (!record.contains("stdout")) continue;
    Filed& kept = outcomes[record["stdout"]];
    if (kept.is_null() || record["path"] < kept["path"]) kept = std::move(record);
  }
  for (finding& each : found.findings) each.count = 1;

  Json report = json_of(found);
  report["complete"] = found.gaps.empty();
  report["outcomes"] = Json::array();
  for (const auto& [output, record] : outcomes) {
    const auto path = record["path"].get<std::vector<std::size_t>>();
    const std::string witness = path.empty() ? "0" : fmt::to_string(fmt::join(path, "."));
    const std::string replay = replay_command(*options_, options_->witness.empty() ? "--witness" : "", witness);
    report["outcomes"].push_back({{"stdout", output},
                                  {"witness", witness},
                                  {"replay", replay},
                                  {"events", record["events"].get<std::vector<std::string>>()}});
    fmt::print("--- outcome {}: {}\n{}{}", report["outcomes"].size(), replay, output,
               output.ends_with('\n') || output.empty() ? "" : "\n");
    if (wanted_.empty()) continue;
    for (const Filed& event : record["events"]) fmt::print("    {}\n", event.get<std::string>());
  }
  flush_output();
  print_report(fmt::format("{}warpcheck: {}; the search is {}\n", render_text(found),
                           counted(outcomes.size(), "outcome", "outcomes"),
                           found.gaps.empty() ? "complete" : "incomplete"));
  files.write(report);
  _exit(exit_status(found, options_->strict).value_or(0));
}

}  // namespace warpcheck::sim
