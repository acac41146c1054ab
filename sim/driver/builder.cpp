#include "sim/driver/builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <iomanip>
#include <iterator>
#include <sstream>

#include "sim/driver/toolchain.hpp"
#include "sim/driver/unsupported.hpp"
#include "sim/options/options.hpp"
#include "sim/platform/cores.hpp"
#include "sim/rewriter/rewriter.hpp"
#include "sim/rewriter/tokens.hpp"

namespace warpcheck::driver {
namespace {

bool is_rewritten(Language language) { return language == Language::cuda || language == Language::hip; }

template <class Work>
void in_parallel(std::size_t count, Work work) {
  std::atomic<std::size_t> next{0};
  std::vector<std::future<void>> helpers;
  while (helpers.size() < std::min<std::size_t>(count, available_cores())) {
    helpers.push_back(std::async(std::launch::async, [&] {
      for (std::size_t index = next++; index < count; index = next++) work(index);
    }));
  }
  for (std::future<void>& helper : helpers) helper.get();
}

/// Reports have to find the source from any directory, and line tables keep a relative path as it is.
std::string with_absolute_paths(std::string_view text) {
  std::ostringstream quoted;
  quoted << std::quoted(std::filesystem::current_path().string() + '/');
  const std::string prefix = quoted.str().substr(1, quoted.str().size() - 2);
  std::string result;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    end = std::min(text.find('\n', begin), text.size() - 1) + 1;
    const std::string_view line = text.substr(begin, end - begin);
    const std::size_t name = line.starts_with("# ") ? line.find_first_not_of("0123456789 ", 2) + 1 : 0;
    const bool is_relative =
        name > 0 && name < line.size() && line[name - 1] == '"' && line[name] != '/' && line[name] != '<';
    result.append(line.substr(0, name)).append(is_relative ? prefix : "").append(line.substr(name));
  }
  return result;
}

[[noreturn]] void fail_to_compile(const Input& input, const std::set<std::string>& own_files) {
  refuse_unsupported(own_files);
  throw BuildFailure(fmt::format("{} does not compile", input.path));
}

/// Without hooks, the simulator learns of a thread's wait only from the GPU's own atomics.
bool may_wait_unseen(std::string_view pass) {
  const rewriter::Tokens tokens(pass);
  return std::ranges::any_of(tokens.files(), [](const rewriter::SourceFile& file) {
    const std::string path = rewriter::unquote(file.quoted_name);
    if ((file.is_system && !file.has_cuda) || !std::filesystem::is_regular_file(path) ||
        path.starts_with((installation() / "include").string()))
      return false;
    const std::string text = read_file(path);
    return std::ranges::any_of(std::array{"volatile", "<atomic>", "std::atomic", "__atomic_", "__sync_"},
                               [&](const char* word) { return text.contains(word); });
  });
}

/// Adds the files of a pass to the unit, and says whether one of the program's own names the macro.
bool note_files(Unit& unit, std::string_view pass, std::string_view macro) {
  const rewriter::Tokens tokens(pass);
  bool is_named = false;
  for (const rewriter::SourceFile& file : tokens.files()) {
    const std::string path = rewriter::unquote(file.quoted_name);
    if (!std::filesystem::is_regular_file(path)) continue;
    unit.files.insert(path);
    if (!file.is_system) unit.own_files.insert(path);
    if (!macro.empty() && (!file.is_system || file.has_cuda)) is_named = is_named || read_file(path).contains(macro);
  }
  return is_named;
}

}  // namespace

std::filesystem::path shared_file(const std::string& name) { return installation() / "share" / "warpcheck" / name; }

const std::filesystem::path& installation() {
  static const std::filesystem::path root = own_executable().parent_path().parent_path();
  return root;
}

void run_or_fail(const Command& command, const std::string& message) {
  if (!run_tool(command)) throw BuildFailure(message);
}

Builder::Builder(const Job& job, const std::filesystem::path& scratch_parent) : job_(&job), scratch_(scratch_parent) {
  if (job.inputs.empty()) throw UsageError("no input file was given");
  for (const Input& input : job.inputs) {
    if (!std::filesystem::exists(input.path)) throw UsageError(fmt::format("{}: no such file", input.path));
    if (std::filesystem::is_directory(input.path)) throw UsageError(fmt::format("{}: is a directory", input.path));
  }
}

std::filesystem::path Builder::scratch_file(std::string_view extension) const {
  static std::atomic<unsigned> count{0};
  return scratch_ / fmt::format("{}{}", count++, extension);
}

Command Builder::language_flags(Language language, bool has_hooks) const {
  Command command{kHostCompiler};
  command.append_range(job_->host_flags);
  command.append_range(has_hooks ? kInstrumentFlags : kUncheckedFlags);
  if (job_->debug || job_->for_debugger) command.emplace_back("-g");
  // Lanes in lock step have to be kept together at each basic block, and meet again in the order of the source.
  if (job_->for_lock_step) command.append_range(kLockStepFlags);
  if (language == Language::c) {
    std::erase(command, "-fno-elide-constructors");
    return command;
  }
  // Our headers need C++14, which is a superset of the older standards in all that programs use.
  const std::string_view year = job_->standard.empty()
                                    ? (language == Language::cxx ? "20" : "17")
                                    : std::string_view(job_->standard).substr(job_->standard.rfind('+') + 1);
  command.push_back(fmt::format("-std=gnu++{}", year == "03" || year == "98" || year == "11" ? "14" : year));
  return command;
}

Command Builder::preprocess_command(const Input& input, bool has_hooks) const {
  const std::filesystem::path headers = installation() / "include";
  const std::filesystem::path compat = headers / "warpcheck" / "compat";
  Command command = language_flags(input.language, has_hooks);
  command.append_range(
      Command{"-isystem", compat, "-isystem", headers, fmt::format("-DWARPCHECK_CUDA_ARCH={}0", job_->architecture)});
  if (input.language == Language::hip) {
    command.append_range(Command{"-DWARPCHECK_REWRITTEN", "-D__HIPCC__", "-D__HIP__", "-include", "hip/hip_runtime.h"});
  } else {
    command.append_range(
        Command{"-D__NVCC__", "-D__CUDACC_VER_MAJOR__=13", "-D__CUDACC_VER_MINOR__=0", "-D__CUDACC_VER_BUILD__=0"});
  }
  if (input.language == Language::cuda)
    command.append_range(Command{"-DWARPCHECK_REWRITTEN", "-D__CUDACC__", "-include", "cuda_runtime.h"});
  command.append_range(job_->preprocessor_flags);
  command.append_range(Command{"-x", input.language == Language::c ? "c" : "c++", input.path});
  return command;
}

std::string Builder::preprocess(Command command, const Input& input) const {
  const std::filesystem::path output = scratch_file(".ii");
  command.append_range(Command{"-E", "-o", output});
  if (!run_tool(command)) {
    // Lists the files that the source includes, even if one is missing.
    command = preprocess_command(input);
    command.append_range(Command{"-MM", "-MG", "-o", output});
    std::set<std::string> files{input.path};
    std::istringstream words(run_tool(command, true) ? read_file(output) : "");
    std::copy_if(std::istream_iterator<std::string>(words), {}, std::inserter(files, files.end()),
                 [](const std::string& word) { return std::filesystem::is_regular_file(word); });
    fail_to_compile(input, files);
  }
  return with_absolute_paths(read_file(output));
}

bool Builder::includes_hip(const Input& input) const {
  const auto names_header = [](const std::filesystem::path& file) {
    return read_file(file).contains("hip/hip_runtime.h");
  };
  if (!names_header(input.path)) return false;
  // The name may stand in a comment, or in a branch that only hipcc takes.
  const std::filesystem::path included = scratch_file(".d");
  Command command = preprocess_command(input);
  command.append_range(Command{"-M", "-MG", "-o", included});
  return !run_tool(command, true) || names_header(included);
}

Unit Builder::translate(const Input& input, const std::string& object) const {
  Unit unit{input, {}, {}};
  // HIP programs are often in .cpp and .cu files.
  if (input.language != Language::c && input.language != Language::hip && includes_hip(input))
    unit.input.language = Language::hip;
  if (job_->is_unchecked && !job_->for_lock_step)
    unit.has_hooks = may_wait_unseen(preprocess(preprocess_command(unit.input), input));
  Command command = preprocess_command(unit.input, unit.has_hooks);
  Command with_dependencies = command;
  if (!object.empty() && !job_->dependency_flags.empty()) {
    with_dependencies.append_range(job_->dependency_flags);
    const auto lacks = [&](const char* flag) { return !std::ranges::contains(job_->dependency_flags, flag); };
    if (lacks("-MT")) with_dependencies.append_range(Command{"-MT", object});
    if (lacks("-MF"))
      with_dependencies.append_range(Command{"-MF", std::filesystem::path(object).replace_extension(".d")});
  }
  unit.text = preprocess(with_dependencies, input);

  const bool is_hip = unit.input.language == Language::hip;
  const std::string_view macro = is_hip ? "__HIP_DEVICE_COMPILE__" : "__CUDA_ARCH__";
  if (note_files(unit, unit.text, is_rewritten(unit.input.language) ? macro : "")) {
    command.append_range(Command{"-w", fmt::format("-D{}={}", macro, is_hip ? "1" : "WARPCHECK_CUDA_ARCH")});
    const std::string device_pass = preprocess(command, input);
    note_files(unit, device_pass, "");
    unit.text = rewriter::merge_passes(unit.text, device_pass);
  }
  if (is_rewritten(unit.input.language)) unit.text = rewriter::rewrite(unit.text);
  return unit;
}

std::vector<Unit> Builder::translate_all() const {
  std::vector<Unit> units(job_->inputs.size());
  in_parallel(units.size(), [&](std::size_t index) {
    const Input& input = job_->inputs[index];
    units[index] = input.language == Language::linker_input ? Unit{input, {}, {input.path}} : translate(input);
  });
  return units;
}

void Builder::compile_for_any_linker(const Unit& unit, const std::filesystem::path& object) const {
  const std::filesystem::path unwrapped = scratch_file(".o");
  compile(unit, unwrapped);
  Command command{kHostCompiler, "-r", "-nostdlib", unwrapped, "-o", object};
  command.append_range(kLinkFlags);
  run_or_fail(command, fmt::format("{} cannot be written", object.string()));
}

void Builder::compile(const Unit& unit, const std::filesystem::path& object) const {
  const bool is_c = unit.input.language == Language::c;
  const std::filesystem::path source = scratch_file(is_c ? ".i" : ".ii");
  write_file(source, unit.text);
  Command command = language_flags(unit.input.language, unit.has_hooks);
  command.append_range(Command{"-pipe", "-c", "-x", is_c ? "cpp-output" : "c++-cpp-output", source, "-o", object});
  if (job_->for_debugger) {
    // GCC remarks on these flags, so errors are left for the usual ones to show.
    Command readable = command;
    readable.append_range(kDebuggerFlags);
    if (run_tool(readable, true)) return;
  }
  if (!run_tool(command)) fail_to_compile(unit.input, unit.own_files);
}

Command Builder::compile_all(const std::vector<Unit>& units) const {
  Command objects(units.size());
  in_parallel(units.size(), [&](std::size_t index) {
    const Unit& unit = units[index];
    objects[index] = unit.input.language == Language::linker_input ? unit.input.path : scratch_file(".o").string();
    if (unit.input.language == Language::linker_input) return;
    job_->goal == Goal::archive ? compile_for_any_linker(unit, objects[index]) : compile(unit, objects[index]);
  });
  return objects;
}

Command Builder::link_command(const Command& objects, const std::filesystem::path& output) const {
  const std::filesystem::path libraries = installation() / "lib";
  Command command{kHostCompiler};
  command.append_range(job_->host_flags);
  if (job_->goal == Goal::shared_library) command.emplace_back("-shared");
  command.append_range(objects);
  command.append_range(job_->linker_flags);
  command.append_range(kLinkFlags);
  command.append_range(
      Command{libraries / "libwarpcheck_hooks.a", libraries / kRuntimeLibrary, "-pthread", "-o", output});
  return command;
}

}  // namespace warpcheck::driver
