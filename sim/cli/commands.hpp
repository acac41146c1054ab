// Each command returns the exit status.
#pragma once

#include "sim/options/options.hpp"
#include "sim/platform/process.hpp"

namespace warpcheck::cli {

// These three take the whole command line.
int run(const Command& words);
int make_record(const Command& words);
int diff(const Command& words);

// These take the words after their name.
int cc(const Command& words);
int litmus(const Command& words);
int learn(const Command& words);
int explain(const Command& words);

/// False if it showed the help. Throws UsageError.
bool parse_or_show_help(CLI::App& app, const Command& words);

/// Prints the error, and returns its exit status.
int report_failure(const std::exception& error);

}  // namespace warpcheck::cli
