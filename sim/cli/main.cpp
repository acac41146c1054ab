#include <fmt/format.h>

#include <cstdio>

#include "sim/cli/commands.hpp"
#include "sim/driver/toolchain.hpp"
#include "sim/options/options.hpp"

namespace warpcheck::cli {
namespace {

constexpr const char* kUsage = R"(warpcheck runs GPU kernels on the CPU, and reports races and misuse of atomics.

  warpcheck run FILE... [nvcc flags] [OPTIONS] [-- ARGUMENTS]
      Build a program and run it with every check on. `warpcheck run --help` lists the options.
  warpcheck cc [nvcc flags]
      Stand in for nvcc. The program checks itself, with the options in WARPCHECK_OPTIONS.
  warpcheck explore FILE... [nvcc flags] [OPTIONS] [-- ARGUMENTS]
      List every output that the memory model allows a small program.
  warpcheck litmus FILE... [OPTIONS]
      Decide PTX litmus tests.
  warpcheck record FILE... -o RECORD [nvcc flags] [OPTIONS] [-- ARGUMENTS]
      Run a program, or litmus tests, on this machine's GPU, and keep what it did.
  warpcheck diff FILE... [--against RECORD] [nvcc flags] [OPTIONS] [-- ARGUMENTS]
      Check it here, and compare launch by launch with the GPU.
  warpcheck explain [KIND]
      Say what a kind of finding means, with a wrong and a right program.
  warpcheck learn [LESSON]
      Ten lessons on how atomics go wrong.

Exit status: 66 for an error finding, 67 for an incomplete check, 64 for bad usage or a failed build;
otherwise the program's own.
)";

int dispatch(const Command& words) {
  const std::string name = std::filesystem::path(words.front()).filename();
  if (name == "nvcc" || name == "hipcc") {
    Command flags = name == "hipcc" ? Command{"-x", "hip"} : Command();
    flags.insert(flags.end(), words.begin() + 1, words.end());
    return cc(flags);
  }
  if (words.size() < 2) {
    fmt::print(stderr, "{}", kUsage);
    return kExitUsage;
  }
  const std::string& command = words[1];
  const Command rest(words.begin() + 2, words.end());
  if (command == "run" || command == "explore") return run(words);
  if (command == "record") return make_record(words);
  if (command == "diff") return diff(words);
  if (command == "litmus") return litmus(rest);
  if (command == "cc") return cc(rest);
  if (command == "learn") return learn(rest);
  if (command == "explain") return explain(rest);
  if (command == "--version") {
    fmt::print("warpcheck {}\n", driver::kVersion);
  } else if (command == "--help" || command == "-h" || command == "help") {
    fmt::print("{}", kUsage);
  } else {
    throw UsageError(fmt::format("there is no command `{}`; `warpcheck --help` lists them", command));
  }
  return 0;
}

}  // namespace
}  // namespace warpcheck::cli

int main(int count, char** words) try {
  return warpcheck::cli::dispatch({words, words + count});
} catch (const std::exception& error) {
  return warpcheck::cli::report_failure(error);
}
