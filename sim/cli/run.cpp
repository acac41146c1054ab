#include <CLI/CLI.hpp>

#include "sim/cli/commands.hpp"
#include "sim/cli/program_line.hpp"

namespace warpcheck::cli {

int run(const Command& words) {
  const std::string& command = words[1];
  ProgramLine line{{.explores = command == "explore"}};
  CLI::App app(
      std::string(line.options.explores ? "Lists every output that the memory model allows a small program."
                                        : "Builds a CUDA, HIP or C++ program and runs it with every check on.") +
          "\n  warpcheck " + command + " FILE... [nvcc flags] [OPTIONS] [-- ARGUMENTS]\n",
      "warpcheck " + command);
  add_options(app, line.options);
  if (!line.options.explores) app.add_flag("--debug", line.options.debugs, "Run under gdb, and stop at each fault");
  if (!line.parse(app, words)) return 0;
  if (line.options.debugs && !line.options.seed) line.options.seed = 0;
  line.run();
}

}  // namespace warpcheck::cli
