#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpcheck {

using Command = std::vector<std::string>;

/// Runs a program, with no shell, no standard input and its output on standard error. True if it succeeds.
/// Throws std::system_error if it cannot start.
bool run_tool(const Command& command, bool quietly = false);
/// Runs a program with this process's own input and output.
bool run_program(const Command& command);
/// Becomes the program. Throws std::system_error.
[[noreturn]] void replace_process(const std::filesystem::path& program, const Command& arguments);

std::filesystem::path own_executable();

/// What changes whenever the file does; empty if there is no such file.
struct FileStamp {
  std::string text;
  std::int64_t changed_at_seconds = 0;
};
FileStamp stamp_of(const std::filesystem::path& path);

/// A private directory that is removed with this object.
class ScratchDirectory {
 public:
  explicit ScratchDirectory(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory();

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

/// These throw std::system_error.
std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace warpcheck
