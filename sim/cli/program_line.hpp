// The command line of `run`, `explore`, `record` and `diff`: files, nvcc's flags, our options, and the program's
// arguments.
#pragma once

#include <functional>

#include "sim/driver/nvcc_flags.hpp"
#include "sim/options/options.hpp"

namespace warpcheck::cli {

struct ProgramLine {
  Options options;
  Command flags;  ///< and files

  /// `app` has the options that are ours. `words` starts with how the user named this executable, and the command.
  /// False if it showed the help. Throws UsageError.
  bool parse(CLI::App& app, const Command& words);
  [[nodiscard]] driver::Job job() const;

  /// Builds the program, and becomes it.
  [[noreturn]] void run() const;
};

/// Does the work. If that fails, the report files say why: one from an earlier run must not be left standing.
void reporting_failure(const Options& options, const std::function<void()>& work);

}  // namespace warpcheck::cli
