// Each command takes the words after its name, and returns the exit status.
#pragma once

#include "sim/options/options.hpp"
#include "sim/platform/process.hpp"

namespace warpcheck::cli {

/// `invoked_as` is how the user named this executable, and `command` is `run` or `explore`.
int run(const std::string& invoked_as, const std::string& command, const Command& words);
int cc(const Command& words);
int litmus(const Command& words);

/// False if it showed the help. Throws UsageError.
bool parse_or_show_help(CLI::App& app, const Command& words);
void refuse_to_overwrite(const std::string& report, const Command& inputs);
/// Prints the error, and returns its exit status.
int report_failure(const std::exception& error);

}  // namespace warpcheck::cli
