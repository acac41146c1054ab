#include "sim/cli/commands.hpp"

#include <CLI/CLI.hpp>

#include <cstdio>

#include "sim/driver/unsupported.hpp"
#include "sim/options/options.hpp"

namespace warpcheck::cli {

bool parse_or_show_help(CLI::App& app, const Command& words) try {
  app.parse(Command(words.rbegin(), words.rend()));
  return true;
} catch (const CLI::CallForHelp& request) {
  app.exit(request);
  return false;
} catch (const CLI::ParseError& error) {
  throw UsageError(error.what());
}

int report_failure(const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "warpcheck: %s\n", error.what()));
  return dynamic_cast<const driver::Unsupported*>(&error) != nullptr ? kExitIncomplete : kExitUsage;
}

}  // namespace warpcheck::cli
