// `learn` and `explain`.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <regex>

#include "sim/cli/commands.hpp"
#include "sim/cli/exercise.hpp"
#include "sim/driver/builder.hpp"
#include "sim/options/options.hpp"
#include "sim/platform/files.hpp"
#include "sim/report/json.hpp"

namespace warpcheck::cli {
namespace {

namespace fs = std::filesystem;

/// Runs another of our commands, after what has been printed.
int run_own(Command words) {
  static_cast<void>(std::fflush(stdout));
  words.insert(words.begin(), own_executable());
  return run_program(words);
}

const Exercise& lesson_named(const std::vector<Exercise>& lessons, const std::string& wanted) {
  for (std::size_t index = 0; index < lessons.size(); ++index) {
    const std::string name = lessons[index].name();
    if (wanted == std::to_string(index + 1) || wanted == name.substr(0, 2) || wanted == name.substr(3) ||
        fs::path(wanted).stem() == name)
      return lessons[index];
  }
  throw UsageError(fmt::format("there is no lesson `{}`; `warpcheck learn` lists them", wanted));
}

int copy_out(const Exercise& lesson, const std::string& file, const std::string& called) {
  if (fs::exists(file)) throw UsageError(fmt::format("{} is here already; remove it to start again", file));
  write_file(file, lesson.source(false));
  fmt::print(
      "{0}\n{1}\n"
      "Mend {2}, which is now in this folder.\n"
      "  warpcheck run {2}\n"
      "  warpcheck learn {3} --show      what the models allow, and what an H100 did\n"
      "  warpcheck learn {3} --check     check your fix\n"
      "  warpcheck learn {3} --answer\n",
      lesson.title(), lesson.prose(false), file, called);
  return 0;
}

int show(const Exercise& lesson) {
  const fs::path record = fs::path(lesson.path).replace_extension(".record");
  if (fs::exists(record)) {
    run_own({"diff", lesson.path, "--against", record});
    return 0;
  }
  run_own({"run", lesson.path});
  fmt::print("\nThat would hang a GPU. The fixed form, on one:\n");
  return run_own({"diff", lesson.path, "-DFIXED", "--against", fs::path(record).replace_extension(".fixed.record")});
}

int check(const Exercise& lesson, const std::string& file) {
  if (!fs::exists(file))
    throw UsageError(fmt::format("{} is not in this folder; `warpcheck learn {}` puts it there", file, lesson.name()));
  const auto fail = [](const char* why) {
    fmt::print("Not yet: {}.\n", why);
    return 1;
  };
  const ScratchDirectory scratch;
  static_cast<void>(std::fflush(stdout));
  const int status = run_into_file({own_executable(), "run", file, "--strict", "--timeout", "60"}, scratch / "output");
  if (status != 0) return fail(status == kExitUsage ? "it does not build" : "the check is not clean");
  if (!read_file(scratch / "output").ends_with("ok\n")) return fail("it is clean, but its answer is wrong");

  // One run shows one order of the threads.
  run_tool({own_executable(), "explore", file, "--timeout", "10", "--json", scratch / "report.json"}, true);
  const sim::Json explored = sim::Json::parse(read_file(scratch / "report.json"));
  for (const sim::Json& found : explored.value("findings", sim::Json::array())) {
    if (found["severity"] == "error")
      return fail("it has a fault when the threads run in another order; try `warpcheck explore`");
  }
  for (const sim::Json& outcome : explored.value("outcomes", sim::Json::array())) {
    if (!outcome["stdout"].get<std::string>().ends_with("ok\n"))
      return fail("its answer is wrong when the threads run in another order; try `warpcheck explore`");
  }
  fmt::print("Right: it is clean, and gives the right answer.\n");
  return 0;
}

std::string indented(const std::string& text) { return std::regex_replace(text, std::regex(".+"), "    $&"); }

}  // namespace

int learn(const Command& words) {
  std::string wanted;
  bool shows = false;
  bool checks = false;
  bool answers = false;
  CLI::App app("Lists the lessons, or copies one into this folder for you to mend.", "warpcheck learn");
  CLI::Option* named = app.add_option("LESSON", wanted, "Its number or its name");
  app.add_flag("--show", shows, "Show what the models allow, and what an H100 did")->needs(named);
  app.add_flag("--check", checks, "Check your fix")->needs(named);
  app.add_flag("--answer", answers, "Print the answer, with the fixed program")->needs(named);
  if (!parse_or_show_help(app, words)) return 0;

  const std::vector<Exercise> lessons = Exercise::all_in(driver::installation() / "share" / "examples" / "lessons");
  if (wanted.empty()) {
    for (std::size_t index = 0; index < lessons.size(); ++index)
      fmt::print("{:>3}  {}\n", index + 1, lessons[index].title());
    fmt::print("\nStart with `warpcheck learn 1`.\n");
    return 0;
  }
  const Exercise& lesson = lesson_named(lessons, wanted);
  const std::string file = lesson.path.filename();
  if (shows) return show(lesson);
  if (checks) return check(lesson, file);
  if (!answers) return copy_out(lesson, file, wanted);
  fmt::print("{}", lesson.source(true));
  return 0;
}

int explain(const Command& words) {
  std::string wanted;
  CLI::App app("Says what a kind of finding means, with a wrong and a right program.", "warpcheck explain");
  app.add_option("KIND", wanted, "Such as data-race; without one, the kinds are listed");
  if (!parse_or_show_help(app, words)) return 0;

  for (const Exercise& kind : Exercise::all_in(driver::shared_file("kinds"))) {
    if (wanted.empty()) fmt::print("{:21}{}\n", kind.name(), kind.title());
    if (kind.name() != wanted) continue;
    fmt::print("{}: {}\n\n{}\nWrong:\n\n{}\nRight:\n\n{}", wanted, kind.title(), kind.prose(true),
               indented(kind.code(false)), indented(kind.code(true)));
    return 0;
  }
  if (!wanted.empty())
    throw UsageError(fmt::format("there is no kind of finding `{}`; `warpcheck explain` lists them", wanted));
  return 0;
}

}  // namespace warpcheck::cli
