#include "sim/platform/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <sstream>
#include <system_error>

#ifdef __APPLE__
#include <mach-o/dyld.h>
extern char** environ;
#define st_ctim st_ctimespec
#endif

namespace warpcheck {
namespace {

[[noreturn]] void fail(int code, const std::string& what) {
  throw std::system_error(code, std::generic_category(), what);
}

std::vector<char*> as_argv(const Command& command) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  return words;
}

bool spawn_and_wait(const Command& command, bool is_tool, bool quietly) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (is_tool) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (quietly) posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  }
  pid_t child = 0;
  const int error = posix_spawnp(&child, command.front().c_str(), &actions, nullptr, as_argv(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail(error, "cannot run " + command.front());
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

bool run_tool(const Command& command, bool quietly) { return spawn_and_wait(command, true, quietly); }

bool run_program(const Command& command) { return spawn_and_wait(command, false, false); }

void replace_process(const std::filesystem::path& program, const Command& arguments) {
  execv(program.c_str(), as_argv(arguments).data());
  fail(errno, "cannot run " + program.string());
}

std::filesystem::path own_executable() {
#ifdef __APPLE__
  std::array<char, 4096> path{};
  auto size = static_cast<std::uint32_t>(path.size());
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.data());
#else
  return std::filesystem::canonical("/proc/self/exe");
#endif
}

FileStamp stamp_of(const std::filesystem::path& path) {
  struct stat facts{};
  if (stat(path.c_str(), &facts) != 0) return {};
  // Unlike the time of modification, the time of change cannot be set back.
  return {fmt::format("{}:{}:{}.{}", facts.st_ino, facts.st_size, facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec),
          facts.st_ctim.tv_sec};
}

ScratchDirectory::ScratchDirectory(const std::filesystem::path& parent) {
  std::string name = parent / "warpcheck-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail(errno, "cannot make a directory in " + parent.string());
  path_ = name;
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) fail(errno, "cannot read " + path.string());
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

void write_file(const std::filesystem::path& path, std::string_view contents) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << contents << std::flush)) fail(errno, "cannot write " + path.string());
}

}  // namespace warpcheck
