#include "sim/driver/gpu_run.hpp"

#include <fmt/format.h>

#include <regex>
#include <sstream>

#include "sim/driver/builder.hpp"
#include "sim/driver/unsupported.hpp"
#include "sim/options/options.hpp"

namespace warpcheck::driver {
namespace {

namespace fs = std::filesystem;

/// Our own stand-in may come first on the PATH.
std::string real_nvcc(const std::string& name) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path == nullptr || name.contains('/') ? "" : path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::error_code missing;
    const fs::path found = fs::canonical(fs::path(folder) / name, missing);
    if (!missing && found.filename() != "warpcheck") return fs::path(folder) / name;
  }
  return name == "nvcc" ? "/usr/local/cuda/bin/nvcc" : name;
}

void run_nvcc(Command command, const GpuOptions& options) try {
  // nvcc hands its words to a shell.
  for (const std::string& word : command) {
    if (word.find_first_of("$`") != std::string::npos)
      throw UsageError(fmt::format("nvcc would let a shell expand `{}`", word));
  }
  command.insert(command.begin(), {real_nvcc(options.nvcc), "-Wno-deprecated-gpu-targets", "-I", shared_file("")});
  run_or_fail(command, "nvcc does not build the program");
} catch (const std::system_error& error) {
  throw UsageError(fmt::format("{}; to run on a GPU, put the CUDA toolkit on the PATH or give --nvcc", error.what()));
}

void run_on_gpu(const Command& command, const fs::path& dump, const GpuOptions& options, record::Record& record) {
  setenv("WARPCHECK_DUMP", dump.c_str(), 1);
  setenv("WARPCHECK_INSTANCES", std::to_string(options.instances).c_str(), 1);
  // Any other status is the program's own affair: a faulty kernel often gives a wrong answer.
  const int status = run_program(command);
  if (status == kKilled || status == kExitIncomplete || !fs::exists(dump))
    throw Unsupported("the run on the GPU did not end, so nothing was recorded");
  record::read_dump(dump, record);
}

/// Beside our own headers lie the stand-ins for CUDA's, which nvcc must not see.
fs::path own_headers_in(const ScratchDirectory& scratch) {
  fs::create_directory_symlink(installation() / "include" / "warpcheck", scratch / "warpcheck");
  return scratch / "";
}

Command wrap_flags() {
  const std::string source = read_file(shared_file("recorder.cu"));
  const std::regex wrapped(R"(\n(?:WRAP|LAUNCH)\(\s*(\w+))");
  std::string flags = "-Xlinker=--wrap=main";
  for (std::sregex_token_iterator name(source.begin(), source.end(), wrapped, 1), end; name != end; ++name)
    flags += ",--wrap=" + name->str();
  return {flags};
}

}  // namespace

std::string digest_of_program(const Job& job) {
  std::set<std::string> parts;
  for (const Unit& unit : Builder(job).translate_all()) {
    for (const std::string& file : unit.own_files) {
      if (!file.contains("include/warpcheck/")) parts.insert(record::digest_of_source(read_text(file)));
    }
  }
  std::ranges::copy_if(job.preprocessor_flags, std::inserter(parts, parts.end()),
                       [](const std::string& flag) { return flag.starts_with("-D"); });
  return record::digest_of_source(fmt::to_string(fmt::join(parts, ",")));
}

record::Record record_program(const Job& job, const Command& arguments, const GpuOptions& options) {
  record::Record record{.source = digest_of_program(job), .arguments = arguments};
  const ScratchDirectory scratch;
  const std::string architecture =
      job.names_architecture ? fmt::format("-arch=sm_{}", job.architecture) : "-arch=native";
  run_nvcc({"-std=c++17", architecture, "-c", shared_file("recorder.cu"), "-o", scratch / "recorder.o"}, options);

  // The simulator rounds each product, and so must the GPU.
  Command command{architecture,
                  "-fmad=false",
                  "--extended-lambda",
                  "--expt-relaxed-constexpr",
                  "-I",
                  own_headers_in(scratch),
                  scratch / "recorder.o",
                  "-o",
                  scratch / "program"};
  std::string standard = job.standard;
  for (const Input& input : job.inputs) {
    if (input.language == Language::hip)
      throw Unsupported(fmt::format("{}: `record` does not build HIP source", input.path));
    record.files.push_back(fs::path(input.path).filename());
    if (standard.empty() && input.language == Language::cxx) standard = "c++20";
    if (input.language == Language::linker_input || input.language == Language::c) {
      command.push_back(input.path);
    } else {
      // Kernel lambdas come in .cpp files.
      command.push_back(scratch / fmt::format("{}.cu", record.files.size()));
      write_file(command.back(), fmt::format("#include <{}>\n", fs::absolute(input.path).string()));
    }
  }
  if (!standard.empty()) command.push_back("-std=" + standard);
  if (job.inputs.size() > 1) command.emplace_back("-rdc=true");
  for (const std::string& flag : job.host_flags) command.push_back("-Xcompiler=" + flag);
  for (const Command& flags : {job.preprocessor_flags, job.linker_flags, wrap_flags()}) command.append_range(flags);
  run_nvcc(command, options);

  command = arguments;
  command.insert(command.begin(), scratch / "program");
  run_on_gpu(command, scratch / "dump", options, record);
  return record;
}

void record_litmus(const std::string& source, const GpuOptions& options, record::Record& record) {
  const ScratchDirectory scratch;
  write_file(scratch / "tests.cu", source);
  run_nvcc({"-std=c++17", "-arch=native", "-w", "-I", own_headers_in(scratch), scratch / "tests.cu", "-o",
            scratch / "tests"},
           options);
  run_on_gpu({scratch / "tests"}, scratch / "dump", options, record);
}

}  // namespace warpcheck::driver
