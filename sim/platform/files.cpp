#include "sim/platform/files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <system_error>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

namespace warpcheck {

void fail_with(int code, const std::string& what) { throw std::system_error(code, std::generic_category(), what); }

FileStamp stamp_of(const std::filesystem::path& path) {
  struct stat facts{};
  if (stat(path.c_str(), &facts) != 0) return {};
  // Unlike the time of modification, the time of change cannot be set back.
  return {fmt::format("{}:{}:{}.{}", facts.st_ino, facts.st_size, facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec),
          facts.st_ctim.tv_sec};
}

ScratchDirectory::ScratchDirectory(const std::filesystem::path& parent) {
  std::string name = parent / "warpcheck-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail_with(errno, "cannot make a directory in " + parent.string());
  path_ = name;
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::vector<std::string> lines_of(const std::filesystem::path& path) {
  std::istringstream text(std::ifstream(path) ? read_text(path) : "");
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

std::string line_of(const std::filesystem::path& path, int number) {
  const std::vector<std::string> lines = lines_of(path);
  const auto index = static_cast<std::size_t>(number - 1);
  return index < lines.size() ? lines[index] : std::string();
}

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) fail_with(errno, "cannot read " + path.string());
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

std::string read_text(const std::filesystem::path& path) {
  std::string text = read_file(path);
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  boost::replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

void write_file(const std::filesystem::path& path, std::string_view contents) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << contents << std::flush)) fail_with(errno, "cannot write " + path.string());
}

void replace_file(const std::filesystem::path& path, std::string_view contents) {
  const ScratchDirectory beside(std::filesystem::absolute(path).parent_path());
  write_file(beside / "whole", contents);
  std::filesystem::rename(beside / "whole", path);
}

}  // namespace warpcheck
