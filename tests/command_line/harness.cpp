#include "harness.hpp"
#include <sstream>

namespace test {

fs::path find_program(const std::string& name) {
  std::istringstream folders(std::getenv("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    const fs::path path = fs::path(folder) / name;
    if (fs::exists(path) && !fs::equivalent(path, kTool)) return path;
  }
  return {};
}

void Workspace::write(const std::string& name, std::string_view contents) const {
  fs::create_directories((*this / name).parent_path());
  write_file(*this / name, contents);
}

Ran Workspace::execute(const Command& command, std::string_view input) const {
  const ScratchDirectory streams;
  write_file(streams / "in", input);
  Command wrapped{
      "sh", "-c",       R"(cd "$1" && s=$2 && shift 2 && "$@" <"$s/in" >"$s/out" 2>"$s/err"; echo $? >"$s/status")",
      "sh", *this / "", streams / ""};
  wrapped.append_range(command);
  REQUIRE(run_tool(wrapped));
  return {std::stoi(read_file(streams / "status")), read_file(streams / "out"), read_file(streams / "err"), {}};
}

Ran Workspace::call(const std::string& name, const Command& words, std::string_view input) const {
  const ScratchDirectory reports;
  Command command{kTool, name, "--json", reports / "report.json"};
  command.append_range(words);
  Ran ran = execute(command, input);
  if (fs::exists(reports / "report.json")) ran.report = nlohmann::json::parse(read_file(reports / "report.json"));
  return ran;
}

}  // namespace test
