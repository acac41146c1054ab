// Options, exit statuses and the build cache.
#include "harness.hpp"

using namespace test;

namespace {

constexpr std::string_view kProgram = R"(#include <cstdio>
#include <cstdlib>
#include <string>
#include <unistd.h>
__global__ void store(int* cell, int spread) { *cell = 1 + spread * threadIdx.x; }
__global__ void idle() {}
__global__ void endless(int* cell) { for (;;) atomicAdd(cell, 1); }
int main(int count, char** words) {
  const std::string form = count > 1 ? words[1] : "";
  int* cell;
  cudaMalloc(&cell, 8);
  cudaMemset(cell, 0, 8);
  idle<<<1, form == "illegal" ? 1025 : 1>>>();
  if (form == "warning") store<<<1, 2>>>(cell, 0);
  if (form.rfind("race", 0) == 0) store<<<1, 2>>>(cell, 1);
  if (form == "race, _exit") _exit(0);
  if (form == "race, crash" || form == "crash") std::abort();
  if (form == "race, hang") endless<<<1, 1>>>(cell);
  if (form == "echo") std::printf("%c %d %s\n", std::getchar(), access("a.cu", R_OK), words[2]);
  return form == "own" ? 3 : 0;
}
)";

struct WithProgram : Workspace {
  WithProgram() { write("a.cu", kProgram); }
};

}  // namespace

TEST_CASE_FIXTURE(WithProgram, "exit statuses and verdicts") {
  const auto check = [&](Command words, int status, const std::string& verdict, const std::string& message = "") {
    words.insert(words.begin(), "a.cu");
    const Ran ran = run(words);
    INFO(words.back(), ran.err);
    CHECK(ran.status == status);
    CHECK(ran.report["verdict"] == verdict);
    CHECK(ran.report["version"] == 1);
    CHECK(ran.says(message));
  };
  check({}, 0, "clean");
  check({"--", "own"}, 3, "clean");
  check({"--", "race"}, 66, "findings", "error[data-race]");
  check({"--", "warning"}, 0, "findings", "warning[data-race]");
  check({"--strict", "--", "warning"}, 66, "findings");
  check({"--checks", "none", "--", "race"}, 0, "incomplete");
  check({"--", "illegal"}, 67, "incomplete", "a.cu:13: illegal launch of idle");
  check({"--", "crash"}, 67, "incomplete", "a.cu:17");
  check({"--", "race, _exit"}, 66, "findings");
  check({"--", "race, crash"}, 66, "findings");
  check({"--timeout", "4", "--", "race, hang"}, 66, "findings", "--timeout");
  check({"--kernel", "^id", "--", "race"}, 67, "incomplete", "--kernel");
  check({"--kernel", "sto", "--", "race"}, 66, "findings");
  check({"--launches", "1", "--", "race"}, 67, "incomplete", "--launches");
}

TEST_CASE_FIXTURE(WithProgram, "bad usage and failed builds exit with 64, and say why") {
  write("broken.cu", "__global__ void k() {\n  undeclared();\n}\n");
  write("unlinked.cu", "void missing();\nint main() { missing(); }\n");
  const std::vector<std::pair<Command, std::string>> cases{
      {{"run", "missing.cu"}, "missing.cu: no such file"},
      {{"run"}, "no input file"},
      {{"run", "broken.cu"}, "broken.cu:2"},
      {{"run", "unlinked.cu"}, "does not link"},
      {{"run", "a.cu", "--frobnicate"}, "unknown option --frobnicate"},
      {{"run", "a.cu", "--model", "arm"}, "arm"},
      {{"run", "a.cu", "--jobs", "0"}, "--jobs"},
      {{"run", "a.cu", "--seed", "-1"}, "--seed"},
      {{"run", "a.cu", "--seed"}, "--seed"},
      {{"run", "a.cu", "--json", "no/such/folder/report.json"}, "cannot write"},
      {{"run", "a.cu", "--json", "a.cu"}, "would overwrite"},
      {{"walk"}, "no command `walk`"}};
  for (auto [command, message] : cases) {
    command.insert(command.begin(), kTool);
    const Ran ran = execute(command);
    INFO(ran.err);
    CHECK(ran.status == 64);
    CHECK(ran.says(message));
  }
  CHECK(read_file(*this / "a.cu") == kProgram);
}

TEST_CASE_FIXTURE(WithProgram, "the program keeps its input, output, arguments and directory") {
  CHECK(run({"a.cu", "--", "echo", "--seed $x 'y'"}, "z").out == "z 0 --seed $x 'y'\n");
}

TEST_CASE_FIXTURE(WithProgram, "nvcc's usual flags work, and none hides a race") {
  CHECK_STATUS(run({"-O3", "-std=c++11", "-arch=sm_70", "-lineinfo", "-Xcompiler", "-O3", "a.cu", "--", "race"}), 66);
}

TEST_CASE_FIXTURE(WithProgram, "the replay line repeats the report") {
  const Ran first = run({"a.cu", "--", "race, _exit"});
  const Ran again = execute({"sh", "-c", first.report["findings"][0]["replay"]});
  CHECK(again.status == 66);
  CHECK(again.err == first.err);
}

TEST_CASE_FIXTURE(WithProgram, "a program from `cc` checks itself") {
  CHECK_STATUS(execute({kTool, "cc", "-c", "a.cu"}), 0);
  CHECK_STATUS(execute({kTool, "cc", "a.o", "-o", "program", "-lcudart"}), 0);
  CHECK(execute({"./program"}).err.empty());
  CHECK_STATUS(execute({"./program", "race"}), 66);
  CHECK_STATUS(execute({"env", "WARPCHECK_OPTIONS=--strict --json 'a b.json'", "./program", "warning"}), 66);
  CHECK(fs::exists(*this / "a b.json"));
  for (const std::string bad : {"--frobnicate", "--timeout 0", "--launches -1", "--seed -1", "--suppress missing"})
    CHECK_STATUS(execute({"env", "WARPCHECK_OPTIONS=" + bad, "./program"}), 64);
}

TEST_CASE_FIXTURE(WithProgram, "a program that another version built refuses to run") {
  CHECK_STATUS(execute({kTool, "cc", "a.cu", "-o", "program"}), 0);
  std::string program = read_file(*this / "program");
  constexpr std::string_view kMark = "warpcheck build ";
  REQUIRE(program.contains(kMark));
  program.at(program.find(kMark) + kMark.size()) = 'x';
  write("older", program);
  fs::permissions(*this / "older", fs::perms::owner_all);
  const Ran older = execute({"./older"});
  CHECK(older.status == 64);
  CHECK(older.says("build it again"));
}

TEST_CASE_FIXTURE(Workspace, "how a file was saved, and what it is called, change nothing") {
  std::string saved = "\xef\xbb\xbf";
  for (const char letter : kProgram)
    saved += letter == '\n' ? std::string(" // \xc3\xa9 <<<\r\n") : std::string(1, letter);
  const std::string name = "a \"b\" 'c' $d \xc3\xa9\\/x y.cu";
  write(name, saved);
  const Ran ran = run({name, "--", "race"});
  CHECK_STATUS(ran, 66);
  CHECK(ran.report["findings"][0]["sites"][0]["line"] == 5);
  CHECK(ran.report["findings"][0]["sites"][0]["file"] == fs::canonical(*this / name).string());
}

TEST_CASE_FIXTURE(Workspace, "the cache follows headers, flags and the search path") {
  write("a.cu", "#include <value.h>\nint main() { return VALUE + EXTRA; }\n");
  write("late/value.h", "#define VALUE 1\n");
  write("early/other.h", "");
  const auto status = [&](const char* extra) { return run({"a.cu", "-Iearly", "-Ilate", extra}).status; };
  // Files must be older than the build for its manifest to be kept.
  const auto settle = [&] {
    CHECK_STATUS(execute({"sleep", "2"}), 0);
    return status("-DEXTRA=0");
  };
  CHECK(settle() == 1);
  CHECK(status("-DEXTRA=10") == 11);
  write("late/value.h", "#define VALUE 2\n");
  CHECK(status("-DEXTRA=0") == 2);
  CHECK(settle() == 2);
  write("early/value.h", "#define VALUE 3\n");
  CHECK(status("-DEXTRA=0") == 3);
}

TEST_CASE_FIXTURE(Workspace, "a portable source is HIP under hipcc, and CUDA under nvcc") {
  write("a.cu",
        "#ifdef __HIPCC__\n#include <hip/hip_runtime.h>\nint main() { return 1; }\n#else\nint main() { return 2; "
        "}\n#endif\n");
  for (const auto& [compiler, status] : {std::pair("hipcc", 1), std::pair("nvcc", 2)}) {
    CHECK_STATUS(execute({fs::path(kTool).replace_filename(compiler), "a.cu", "-o", "a"}), 0);
    CHECK_STATUS(execute({*this / "a"}), status);
  }
}

TEST_CASE_FIXTURE(Workspace, "the cache follows the sources that an options file names") {
  write("src/a.cu", "int main() { return 1; }\n");
  write("src/b.cu", "int main() { return 2; }\n");
  write("list", "src/a.cu");
  CHECK_STATUS(execute({"sleep", "2"}), 0);
  CHECK_STATUS(run({"-optf", "list"}), 1);
  write("list", "src/b.cu");
  CHECK_STATUS(run({"-optf", "list"}), 2);
}

TEST_CASE_FIXTURE(Workspace, "a lambda's report that nothing reads fails the process, and no hooks is never clean") {
  const std::string example = kSource / "examples/compaction.cpp";
  CHECK_STATUS(execute({WARPCHECK_BUILD "/examples/compaction", "wrong"}), 66);
  CHECK_STATUS(execute({"c++", "-std=c++20", "-I", kSource / "include", "-c", example}), 0);
  CHECK_STATUS(execute({kTool, "cc", "compaction.o"}), 0);
  const Ran ran = execute({"./a.out"});
  CHECK_STATUS(ran, 67);
  CHECK(ran.says("without instrumentation"));
}

// The linker could give the hooks the program's instrumented copy of such a function, which would call the hooks.
TEST_CASE_FIXTURE(Workspace, "the hooks leave no inline function for the linker to choose") {
  const Ran symbols = execute({"nm", "-C", WARPCHECK_BUILD "/lib/libwarpcheck_hooks.a"});
  INFO(symbols.out);
  CHECK(symbols.prints("__tsan_read4"));
  CHECK_FALSE(symbols.prints(" W "));
}
