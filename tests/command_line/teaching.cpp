// `learn` and `explain`.
#include <regex>
#include <warpcheck/report.hpp>

#include "harness.hpp"

using namespace test;

TEST_CASE_FIXTURE(Workspace, "each lesson has its fault, shows a GPU's counts, and passes with its answer") {
  const Ran listed = execute({kTool, "learn"});
  std::size_t lessons = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(kSource / "examples/lessons")) {
    if (entry.path().extension() != ".cu") continue;
    ++lessons;
    const std::string file = entry.path().filename();
    const std::string number = file.substr(0, 2);
    const std::string source = read_file(entry.path());
    CAPTURE(file);
    CHECK(listed.prints(line_of(entry.path(), 1).substr(3)));
    CHECK_STATUS(execute({kTool, "learn", number}), 0);
    CHECK(read_file(*this / file).find("FIXED") == std::string::npos);

    std::smatch fault;
    REQUIRE(std::regex_search(source, fault, std::regex("// fault: (.*)")));
    const Ran faulty = execute({kTool, "learn", number, "--check"});
    CHECK_STATUS(faulty, 1);
    CHECK((fault[1] == "wrong answer" ? faulty.prints("answer is wrong") : faulty.says("error[" + fault.str(1))));

    const Ran shown = execute({kTool, "learn", number, "--show"});
    CHECK(shown.says("against NVIDIA H100"));
    CHECK_FALSE(shown.says("hardware-mismatch"));

    write(file, execute({kTool, "learn", number, "--answer"}).out);
    CHECK_STATUS(execute({kTool, "learn", number, "--check"}), 0);
  }
  CHECK(lessons == 10);
}

TEST_CASE_FIXTURE(Workspace, "a student's file is never overwritten, and doing nothing is no fix") {
  const std::string source = "#include <cstdio>\nint main() { std::puts(\"wrong\"); }\n";
  write("01-lost-update.cu", source);
  CHECK_STATUS(execute({kTool, "learn", "lost-update"}), 64);
  CHECK(read_file(*this / "01-lost-update.cu") == source);
  CHECK_STATUS(execute({kTool, "learn", "1", "--check"}), 1);
  CHECK_STATUS(execute({kTool, "learn", "11"}), 64);
}

TEST_CASE_FIXTURE(Workspace, "each kind is explained by a program that has it, and one that is clean") {
  for (unsigned number = 0; number <= static_cast<unsigned>(finding_kind::hardware_mismatch); ++number) {
    const std::string kind(name_of(static_cast<finding_kind>(number)));
    const std::string text = execute({kTool, "explain", kind}).out;
    const std::size_t wrong = text.find("Wrong:\n");
    const std::size_t right = text.find("Right:\n");
    INFO(text);
    REQUIRE(wrong < right);
    write("wrong.cu", text.substr(wrong + 7, right - wrong - 7));
    write("right.cu", text.substr(right + 7));
    CHECK(run({"wrong.cu"}).says(kind == "hardware-mismatch" ? "a shift by" : "error[" + kind));
    CHECK_STATUS(run({"right.cu", "--strict"}), 0);
  }
  CHECK_STATUS(execute({kTool, "explain", "bad-luck"}), 64);
}
