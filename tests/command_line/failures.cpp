// However a program ends, the status is not 0, the cause is named, and the findings so far are kept.
#include <array>
#include <future>

#include "harness.hpp"

using namespace test;

namespace {

constexpr std::string_view kFailingProgram = R"(#include <cassert>
#include <cstdio>
#include <string>
#include <vector>
__device__ int total;
__global__ void race() { total += 1 + threadIdx.x; }
__global__ void loop(int step) { for (int i = 0; i < 1; i += step) {} }
__device__ int descend(int depth) { return depth < 0 ? 0 : descend(depth + 1) + 1; }
__global__ void recurse() { total = descend(0); }
__global__ void store(int* cell) { *cell = 1; }
__global__ void insist(int value) { assert(value == 0); }
int host_descend(int depth) { return depth < 0 ? 0 : host_descend(depth + 1) + 1; }
int main(int count, char** words) {
  const std::string form = words[1];
  if (count > 2) race<<<1, 2>>>();
  if (form == "loop") loop<<<1, 1>>>(0);
  if (form == "recurse") recurse<<<1, 1>>>();
  if (form == "null") store<<<1, 1>>>(nullptr);
  if (form == "assert") insist<<<1, 1>>>(1);
  if (form == "exit") std::exit(3);
  if (form == "host null") *(volatile int*)nullptr = 1;
  if (form == "host recurse") return host_descend(0);
  if (form == "host memory") return std::vector<char>(size_t{1} << 60).size();
  void* memory;
  if (form == "device memory") return cudaMalloc(&memory, size_t{1} << 40) == cudaErrorMemoryAllocation ? 4 : 0;
}
)";

struct Failing : Workspace {
  Failing() { write("a.cu", kFailingProgram); }
};

}  // namespace

TEST_CASE_FIXTURE(Failing, "faults of kernels and of the host") {
  const auto check = [&](const char* form, int status, const char* words) {
    CAPTURE(form);
    const Ran alone = run({"a.cu", "--", form});
    CHECK_STATUS(alone, status);
    CHECK(alone.says(words));
    const Ran after_race = run({"a.cu", "--", form, "after a race"});
    CHECK_STATUS(after_race, 66);
    CHECK(after_race.report["findings"][0]["kind"] == "data-race");
  };
  check("recurse", 67, "a.cu:8: recurse was stopped in block 0, thread 0 by a stack overflow");
  check("null", 66, "null pointer");
  check("assert", 67, "value == 0");
  check("exit", 3, "");
  check("host null", 67, "a.cu:21");
  check("host recurse", 67, "ended by a signal");
  check("host memory", 67, "bad_alloc");
  check("device memory", 4, "");
}

TEST_CASE_FIXTURE(Failing, "a loop that touches no memory is ended") {
  const auto start = [&](const char* command) {
    return std::async(std::launch::async,
                      [=, this] { return execute({kTool, command, "a.cu", "--", "loop", "after a race"}); });
  };
  for (std::array runs{start("run"), start("explore")}; std::future<Ran>& each : runs) {
    const Ran ran = each.get();
    CHECK_STATUS(ran, 66);
    CHECK(ran.says("taken to loop for ever"));
  }
}

TEST_CASE_FIXTURE(Failing, "Ctrl-C keeps the findings, and leaves no process") {
  // `timeout` signals a process group, as a terminal does.
  const auto interrupt = [&](const char* seconds, const std::string& file) {
    const Ran ran = execute({"timeout", "--preserve-status", "-s", "INT", seconds, kTool, "run", file, "--json",
                             "a.json", "--", "loop", *this / "marker"});
    CHECK_STATUS(ran, 130);
    CHECK_STATUS(execute({"sleep", "1"}), 0);
    CHECK(execute({"sh", "-c",
                   R"sh(for p in /proc/[0-9]*; do [ "$(readlink $p/cwd)" != "$(pwd -P)" ] || cat $p/comm; done)sh"})
              .out.find("cc1plus") == std::string::npos);
    CHECK_FALSE(execute({"sh", "-c", "cat /proc/[0-9]*/cmdline"}).prints((*this / "marker").string()));
    return ran;
  };
  write("slow.cu", "#include <regex>\nint main() { std::regex a(\"a\"); std::wregex b(L\"b\"); for (;;) {} }\n");
  interrupt("1", "slow.cu");
  CHECK_STATUS(run({"a.cu", "--", "exit"}), 3);
  CHECK(interrupt("4", "a.cu").says("interrupted"));
  CHECK(read_file(*this / "a.json").contains("data-race"));
}

TEST_CASE_FIXTURE(Failing, "the cache is private, and runs may share it at once") {
  const Command command{"env", "WARPCHECK_CACHE=" + (*this / "cache").string(), kTool, "run", "a.cu", "--", "exit"};
  std::vector<std::future<Ran>> runs(6);
  for (std::future<Ran>& each : runs) each = std::async(std::launch::async, [&] { return execute(command); });
  for (std::future<Ran>& each : runs) CHECK_STATUS(each.get(), 3);
  CHECK(fs::status(*this / "cache/programs").permissions() == fs::perms::owner_all);
}

TEST_CASE_FIXTURE(Workspace, "with the checks off, waits still make progress") {
  for (const char* program : {"tests/programs/signalling.cu", "tests/programs/cases/counting_barrier.ok.cu",
                              "tests/programs/cases/ticket_lock.ok.cu", "tests/programs/groups.cu",
                              "tests/bench/workloads/scan.cu", "tests/bench/workloads/compact.cu"})
    CHECK_STATUS(run({kSource / program, "--checks", "none", "--timeout", "30"}), 0);
}
