// Holds each program in tests/programs and examples to what its comments say; docs/development.md gives their form.
#include <regex>
#include <set>
#include <sstream>

#include "harness.hpp"

using namespace test;

namespace {

struct Expectation {
  std::string form;
  std::string verdict;
  std::string words;
};

struct Program {
  explicit Program(const fs::path& path) {
    static const std::regex expect(R"(^// expect ?(\w*): ([^;]*)(?:; says (.*))?$)");
    static const std::regex mark(R"(// <- ([\w, ]+)$)");
    std::istringstream text(read_file(path));
    std::smatch match;
    for (std::string line; std::getline(text, line);) {
      marks.push_back(std::regex_search(line, match, mark) ? ", " + match.str(1) + "," : "");
      if (std::regex_match(line, match, expect)) expectations.push_back({match[1], match[2], match[3]});
      if (!line.starts_with("// flags:")) continue;
      std::istringstream words(line.substr(line.find(':') + 1));
      flags.assign(std::istream_iterator<std::string>(words), {});
    }
  }

  [[nodiscard]] std::set<int> lines_marked(const std::string& form) const {
    std::set<int> lines;
    for (std::size_t index = 0; index < marks.size(); ++index) {
      if (marks[index].contains(", " + (form.empty() ? "here" : form) + ",")) lines.insert(static_cast<int>(index) + 1);
    }
    return lines;
  }

  std::vector<Expectation> expectations;
  std::vector<std::string> marks;
  Command flags;
};

void check_form(const fs::path& path, const Program& program, const Expectation& expected) {
  Command words = program.flags;
  words.insert(words.end(), {path, "--timeout", "60", "--", expected.form});
  const Ran ran = Workspace().run(words);
  INFO(path.string(), " ", expected.form, "\n", ran.out, ran.err);
  CHECK(ran.says(expected.words));

  std::set<std::string> errors;
  std::set<int> named;
  std::size_t warnings = 0;
  for (const nlohmann::json& found : ran.report.value("findings", nlohmann::json::array())) {
    if (found["severity"] == "warning") ++warnings;
    if (found["severity"] == "error") errors.insert(found["kind"]);
    for (const nlohmann::json& site : found["sites"]) {
      CHECK(fs::path(site["file"]).filename() == path.filename());
      named.insert(site["line"].get<int>());
    }
  }
  if (expected.verdict.starts_with("clean")) {
    CHECK(ran.status == 0);
    CHECK(ran.out == "ok\n");
    CHECK((warnings > 0) == (expected.verdict != "clean"));
  } else if (expected.verdict == "incomplete") {
    CHECK(ran.status == 67);
    CHECK(ran.report["verdict"] == "incomplete");
    for (const int line : program.lines_marked(expected.form))
      CHECK(ran.says(path.filename().string() + ':' + std::to_string(line)));
    return;
  } else {
    CHECK(ran.status == 66);
    CHECK(errors == std::set{expected.verdict});
  }
  CHECK(std::ranges::includes(named, program.lines_marked(expected.form)));
}

void check_folder(const fs::path& folder) {
  std::size_t checked = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!entry.is_regular_file()) continue;
    const Program program(entry.path());
    for (const Expectation& expected : program.expectations) check_form(entry.path(), program, expected);
    CHECK_MESSAGE((!program.expectations.empty() ||
                   !std::set<fs::path>{".cu", ".hip", ".cpp"}.contains(entry.path().extension())),
                  entry.path().string(), " expects nothing");
    checked += program.expectations.size();
  }
  CHECK(checked > 0);
}

}  // namespace

TEST_CASE("examples") { check_folder(kSource / "examples"); }

TEST_CASE("faulty and corrected programs") { check_folder(kSource / "tests/programs/cases"); }

TEST_CASE("features") { check_folder(kSource / "tests/programs"); }

TEST_CASE("the wrong compaction is reported at ten million threads on one core") {
  const Ran ran = Workspace().run({kSource / "examples/compaction.cpp", "--jobs", "1", "--", "wrong", "10000000"});
  CHECK_STATUS(ran, 66);
  REQUIRE(ran.report["findings"].size() == 1);
  CHECK(ran.report["findings"][0]["kind"] == "atomicity-violation");
}

TEST_CASE("the benchmark's workloads are right and clean") {
  for (const fs::directory_entry& entry : fs::directory_iterator(kSource / "tests/bench/workloads")) {
    if (entry.path().extension() != ".cu") continue;
    const Ran ran = Workspace().run({entry.path()});
    CHECK_STATUS(ran, 0);
    CHECK(ran.report["verdict"] == "clean");
  }
}
