#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpcheck {

/// Throws std::system_error for an `errno` value.
[[noreturn]] void fail_with(int code, const std::string& what);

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

/// Without their ends; none if the file cannot be read.
std::vector<std::string> lines_of(const std::filesystem::path& path);
/// Counting from 1; empty if there is no such line.
std::string line_of(const std::filesystem::path& path, int number);

/// These throw std::system_error.
std::string read_file(const std::filesystem::path& path);
/// With `\n` at the end of each line and no byte-order mark, however it was saved.
std::string read_text(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view contents);
/// Leaves the file with all of its new contents, or as it was.
void replace_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace warpcheck
