#include "sim/platform/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <system_error>

#ifdef __APPLE__
#include <mach-o/dyld.h>
extern char** environ;
#endif

namespace warpcheck {
namespace {

std::vector<char*> as_argv(const Command& command) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  return words;
}

int spawn_and_wait(const Command& command, bool is_tool, bool quietly, const char* output = nullptr) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (is_tool) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (quietly) posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  }
  if (output != nullptr)
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  pid_t child = 0;
  const int error = posix_spawnp(&child, command.front().c_str(), &actions, nullptr, as_argv(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail_with(error, "cannot run " + command.front());
  int status = 0;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : kKilled;
}

}  // namespace

bool run_tool(const Command& command, bool quietly) { return spawn_and_wait(command, true, quietly) == 0; }

int run_program(const Command& command) { return spawn_and_wait(command, false, false); }

int run_into_file(const Command& command, const std::filesystem::path& output) {
  return spawn_and_wait(command, false, false, output.c_str());
}

void replace_process(const std::filesystem::path& program, const Command& arguments) {
  execvp(program.c_str(), as_argv(arguments).data());
  fail_with(errno, "cannot run " + program.string());
}

std::string keep_open(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY);
  if (file < 0) fail_with(errno, "cannot read " + path.string());
  return "/dev/fd/" + std::to_string(file);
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

}  // namespace warpcheck
