#pragma once

#include "sim/driver/nvcc_flags.hpp"

namespace warpcheck::driver {

/// The job's program, built now unless the user's cache has it. `flags` are those that the job was parsed from.
std::filesystem::path cached_program(const Job& job, const Command& flags);

}  // namespace warpcheck::driver
