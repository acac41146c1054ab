// Each command takes the words after its name, and returns the exit status.
#pragma once

#include "sim/platform/process.hpp"

namespace warpcheck::cli {

/// `invoked_as` is how the user named this executable.
int run(const std::string& invoked_as, const Command& words);
int cc(const Command& words);

}  // namespace warpcheck::cli
