#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/platform/files.hpp"

namespace warpcheck {

using Command = std::vector<std::string>;

/// Runs a program, with no shell, no standard input and its output on standard error. True if it succeeds.
/// Throws std::system_error if it cannot start.
bool run_tool(const Command& command, bool quietly = false);
inline constexpr int kKilled = -1;
/// Runs a program with this process's own input and output, and returns its status.
int run_program(const Command& command);
/// The same, with its standard output in a file.
int run_into_file(const Command& command, const std::filesystem::path& output);
/// Becomes the program. Throws std::system_error.
[[noreturn]] void replace_process(const std::filesystem::path& program, const Command& arguments);

/// A name by which the program that this process becomes can read the file, even once it has been removed.
std::string keep_open(const std::filesystem::path& path);

std::filesystem::path own_executable();

}  // namespace warpcheck
