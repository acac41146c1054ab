// The HTML page, SARIF, suppressions, colour, and the debugger.
#include <unistd.h>

#include "harness.hpp"

using namespace test;

namespace {

constexpr std::string_view kFaultyProgram = R"(__device__ int data, flag, total;
__device__ void bump(int step) {
  const int doubled = 2 * step;
  total += doubled;  // </script><img src=x onerror="document.title='hacked'">
}
__global__ void count(int step) {
  const int mine = step + threadIdx.x;
  bump(mine);
}
__global__ void hand_over() {
  if (blockIdx.x == 0) {
    data = 42;
    atomicExch(&flag, 1);
  } else {
    while (atomicAdd(&flag, 0) == 0) {}
    total = data;
  }
}
__global__ void wait(int wanted) { while (atomicAdd(&flag, 0) != wanted) {} }
int main(int words, char**) {
  if (words == 1) count<<<1, 32>>>(100);
  if (words == 2) hand_over<<<2, 1>>>();
  if (words == 3) wait<<<1, 1>>>(77);
}
)";

struct WithFaults : Workspace {
  WithFaults() { write("a b.cu", kFaultyProgram); }

  /// The page's body, once its script and then this one have run in a browser.
  [[nodiscard]] Ran render(const std::string& script = "") const {
    write("test.html", read_file(*this / "a.html") + "<script>addEventListener('load', () => {" + script +
                           "; document.querySelectorAll('script, style').forEach(each => each.remove()); })</script>");
    Command command{"chromium",
                    "--headless",
                    "--disable-gpu",
                    "--disable-quic",
                    "--no-first-run",
                    "--log-level=3",
                    "--disable-background-networking",
                    "--disable-component-update",
                    "--disable-sync",
                    "--user-data-dir=" + (*this / "profile").string(),
                    "--dump-dom",
                    "file://" + (*this / "test.html").string()};
    if (geteuid() == 0) command.emplace_back("--no-sandbox");
    return execute(command);
  }

  [[nodiscard]] Ran debug(const std::string& commands, const Command& arguments = {}) const {
    Command command{kTool, "run", "--debug", "a b.cu", "--"};
    command.append_range(arguments);
    return execute(command, commands);
  }
};

void check_prints(const Ran& ran, std::initializer_list<const char*> texts) {
  INFO(ran.out, ran.err);
  for (const std::string text : texts) CHECK_MESSAGE(ran.prints(text), text);
}

}  // namespace

TEST_CASE_FIXTURE(WithFaults, "a witness has the few events that matter, with their values and sources") {
  const nlohmann::json witness =
      run({"a b.cu", "--html", "a.html", "--", "hand over"}).report["findings"][0]["witness"];
  std::string steps;
  for (const nlohmann::json& step : witness)
    steps += step["location"].get<std::string>() + '=' + step["value"].get<std::string>() + '@' +
             step["read_from"].dump() + (step["is_at_fault"] ? "! " : " ");
  CHECK(steps == "data=42@-1! flag=1@-2 flag=1@1 data=42@0! ");
}

TEST_CASE_FIXTURE(WithFaults, "the page steps through a finding, and keeps the source as text") {
  NEEDS("chromium");
  CHECK_STATUS(run({"a b.cu", "--html", "a.html"}), 66);
  const Ran page = render();
  check_prints(page, {"error[data-race]", "&lt;/script&gt;&lt;img", "called from a b.cu:8", "class=\"missing\"",
                      "saw step 2", "step 4 of 4", "atomicAdd(&amp;total, doubled);"});
  CHECK_FALSE(page.prints("<img"));
  const Ran stepped = render("document.querySelector('.back').click(); document.querySelector('.back').click()");
  check_prints(stepped, {"step 2 of 4", "<td>total</td><td>200</td>"});
  CHECK_FALSE(stepped.prints("class=\"missing\""));
}

TEST_CASE_FIXTURE(WithFaults, "explore, litmus and diff have pages too") {
  NEEDS("chromium");
  CHECK_STATUS(call("explore", {kSource / "tests/programs/outcomes/message_passing.cu", "--html", "a.html"}), 0);
  check_prints(render(), {"Outcome 4", "loads 1 from"});
  const fs::path test = kSource / "tests/hardware/message_passing.litmus";
  CHECK_STATUS(call("litmus", {test, "--html", "a.html"}), 0);
  check_prints(render(), {"the condition holds", "<th>tso</th>", "forbidden"});
  CHECK_STATUS(
      call("diff", {test, "--against", kSource / "tests/hardware/records/own_litmus.record", "--html", "a.html"}), 0);
  check_prints(render(), {"NVIDIA H100", "<td class=\"forbidden\">", "<td class=\"count\">"});
}

TEST_CASE_FIXTURE(WithFaults, "SARIF names the rule and the line") {
  CHECK_STATUS(run({"a b.cu", "--sarif", "a.sarif"}), 66);
  const auto sarif = nlohmann::json::parse(read_file(*this / "a.sarif"));
  const nlohmann::json& result = sarif["runs"][0]["results"][0];
  CHECK(sarif["version"] == "2.1.0");
  CHECK(result["ruleId"] == "data-race");
  CHECK(result["level"] == "error");
  CHECK(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b.cu");
  CHECK(result["locations"][0]["physicalLocation"]["region"]["startLine"] == 4);
}

TEST_CASE_FIXTURE(WithFaults, "suppressions go by kind and by function or file, and are counted") {
  const auto with = [&](const std::string& rules) {
    write("known", rules);
    return run({"a b.cu", "--suppress", "known"});
  };
  for (const char* rules : {"data-race function:bump\n", "\xef\xbb\xbf# old\r\n\r\n*\tfunction:cou*\r\n",
                            "# older\rdata-race file:a b.cu\r"}) {
    const Ran ran = with(rules);
    CHECK_STATUS(ran, 0);
    CHECK(ran.report["suppressed"] == 1);
    CHECK(ran.says("1 suppressed"));
  }
  for (const char* rules : {"deadlock function:bump", "data-race function:ump", "data-race file:b.cu"})
    CHECK_STATUS(with(rules), 66);
  CHECK(with("\ndatarace file:a").says("known:2: there is no kind"));
}

TEST_CASE_FIXTURE(Workspace, "a suppression hides no fault but its own") {
  write("a.cu", R"(__device__ int one, other;
__device__ void put(int* cell) { *cell = threadIdx.x; }
__device__ void legacy() { put(&one); }
__global__ void both() { legacy(); put(&other); }
__global__ void store(int* cell) { *cell = 1; }
__global__ void wait() { while (atomicAdd(&one, 0) == 0) {} }
int main(int words, char**) {
  if (words == 2) store<<<1, 1>>>(nullptr);
  if (words == 3) wait<<<1, 1>>>();
  both<<<1, 2>>>();
  cudaDeviceSynchronize();
})");
  write("known", "data-race function:legacy\ninvalid-pointer file:a.cu\ndeadlock file:a.cu\n");
  CHECK_STATUS(run({"a.cu", "--suppress", "known"}), 66);
  CHECK_STATUS(run({"a.cu", "--suppress", "known", "--", "null"}), 67);
  CHECK_STATUS(run({"a.cu", "--suppress", "known", "--", "dead", "lock"}), 67);
}

TEST_CASE_FIXTURE(WithFaults, "colour is for terminals only") {
  CHECK_FALSE(run({"a b.cu"}).says("\x1b"));
  NEEDS("script");
  const auto on_terminal = [&](const char* setting) {
    return execute(
        {"env", "-u", "NO_COLOR", setting, "TOOL=" + kTool, "script", "-qc", R"("$TOOL" run 'a b.cu')", "/dev/null"});
  };
  CHECK(on_terminal("TERM=xterm").prints("\x1b[31merror[data-race]"));
  CHECK_FALSE(on_terminal("NO_COLOR=1").prints("\x1b"));
}

TEST_CASE_FIXTURE(WithFaults, "the debugger stops at the access, with locals, and in a chosen thread") {
  NEEDS("gdb");
  check_prints(debug("print doubled\nup\nprint mine\n"),
               {"bump", "a b.cu:4", "block (0, 0, 0), thread (30, 0, 0)", "$1 = 260", "$2 = 130"});
  check_prints(debug("gpu-break 'a b.cu':8 0 20\ncontinue\ncontinue\nprint mine\n"), {"thread (20, 0, 0)", "= 120"});
  check_prints(debug("print wanted\n", {"dead", "lock"}), {"a b.cu:19", "= 77"});
  write("echo.cu", "#include <cstdio>\nint main(int n, char** words) { while (--n) printf(\"[%s]\", *++words); }\n");
  check_prints(execute({"env", "SHELL=/bin/false", kTool, "run", "--debug", "echo.cu", "--", "a  b", "", "$(c) '*"}),
               {"[a  b][][$(c) '*]"});
  CHECK(execute({kTool, "run", "--debug", kSource / "examples/lessons/03-load-then-add.cu"}, "continue\ncontinue\n")
            .says("error[atomicity-violation]"));
}

TEST_CASE_FIXTURE(Workspace, "a doctest assertion prints the report when it fails") {
  write("a.cpp", R"(#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <warpcheck/doctest.hpp>
#include <warpcheck/warpcheck.hpp>
TEST_CASE("counting") {
  warpcheck::device device;
  auto total = device.zeros<int>(1);
  REQUIRE_CLEAN(device.launch(1, 1, [total = total.data()](warpcheck::thread) { *total += 1; }));
  CHECK_CLEAN(device.launch(1, 2, [total = total.data()](warpcheck::thread) { *total += 1; }));
}
)");
  CHECK_STATUS(execute({kTool, "cc", "a.cpp"}), 0);
  check_prints(execute({"./a.out"}), {"error[data-race]", "a.cpp:8", "1 passed | 1 failed"});
}
