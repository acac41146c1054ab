// Each suggested change, once made, leaves the program clean.
#include <fmt/format.h>

#include <map>

#include "harness.hpp"

using namespace test;

namespace {

/// One change can uncover the next, as where both fences of a hand-off are too narrow.
void check_repair(const std::string& name, const std::string& source, const Command& arguments = {}, int rounds = 1) {
  const Workspace workspace;
  workspace.write(name, source);
  Command words{name, "-I", kSource / "examples", "--"};
  words.append_range(arguments);
  for (int round = 0; round < rounds; ++round) {
    const Ran faulty = workspace.run(words);
    INFO(source, faulty.err);
    REQUIRE(faulty.status == 66);
    CHECK(faulty.says("  fix: " + name + ':'));
    std::vector<std::string> lines = lines_of(workspace / name);
    for (const nlohmann::json& found : faulty.report["findings"]) {
      for (const nlohmann::json& change : found["fix"])
        lines.at(change["line"].get<std::size_t>() - 1) = change["text"];
    }
    workspace.write(name, fmt::format("{}\n", fmt::join(lines, "\n")));
  }
  const Ran repaired = workspace.run(words);
  INFO(read_file(workspace / name), repaired.err);
  CHECK(repaired.report["verdict"] == "clean");
  CHECK(repaired.status == 0);
  CHECK_FALSE(repaired.prints("wrong"));
}

std::string cuda_program(const std::string& body) {
  return "#include <cuda/atomic>\n__device__ int data[8], flag, out[8];\n__global__ void kernel() {\n" + body +
         "\n}\nint main() { kernel<<<2, 1>>>(); }\n";
}

std::string lambda_program(const std::string& body) {
  return "#include <warpcheck/warpcheck.hpp>\nusing namespace warpcheck;\nint main() {\n  device gpu;\n  auto memory = "
         "gpu.zeros<int>(4);\n"
         "  gpu.launch(2, 1, [cells = memory.data()](thread t) {\n" +
         body + "\n  });\n}\n";
}

}  // namespace

TEST_CASE("the faults of the lessons") {
  for (const auto& [lesson, file] : std::map<std::string, std::string>{{"1", "01-lost-update.cu"},
                                                                       {"3", "03-load-then-add.cu"},
                                                                       {"5", "05-flag.cu"},
                                                                       {"6", "06-narrow-scope.cu"},
                                                                       {"7", "07-lock.cu"}}) {
    const Workspace workspace;
    CHECK_STATUS(workspace.execute({kTool, "learn", lesson}), 0);
    check_repair(file, read_file(workspace / file));
  }
}

TEST_CASE("the faults of the cases") {
  for (const std::string name :
       {"last_block_no_acquire", "block_atomic_merge", "histogram_plain_add", "slot_load_then_increment"})
    check_repair("a.cu", read_file(kSource / "tests/programs/cases" / (name + ".bad.cu")));
}

TEST_CASE("the faults of the examples") {
  for (const std::string name : {"compaction.cpp", "racing_stores.cpp", "racing_stores.cu"})
    check_repair(name, read_file(kSource / "examples" / name), {"wrong"});
}

TEST_CASE("a missing fence, however the hand-off is written") {
  check_repair("a.cu", cuda_program(R"(
  if (blockIdx.x == 0) {
    data[0] = 1;
    data[1] = 2;
  }
  if (blockIdx.x == 0)
    atomicExch(&flag, 1);
  if (blockIdx.x == 0) return;
  do {
  } while (atomicAdd(&flag, 0) == 0);
  out[0] = data[0] + data[1];)"));
  check_repair("a.cu", cuda_program(R"(
  data[blockIdx.x] = 1;
  const int ticket = atomicAdd(&flag, 1);
  if (ticket == 1) out[0] = data[1 - blockIdx.x];)"));
  check_repair("a.cu", cuda_program(R"(
  __shared__ volatile int scratch;
  data[blockIdx.x] = 1;
  __threadfence();
  const int ticket = atomicAdd(&flag, 1);
  scratch = ticket;
  if (scratch == 1) {
    data[1 - blockIdx.x] = 2;
  })"));
  check_repair("a.cpp", lambda_program(R"(
    while (atomic_exchange(cells[0], 1) == 1);
    cells[1] += 1;
    atomic_store(cells[0], 0);)"));
}

TEST_CASE("a narrow scope, wherever it is named") {
  check_repair("a.cu", cuda_program(R"(
  using Counter = cuda::atomic_ref<int, cuda::thread_scope_block>;
  Counter counter(flag);
  counter += 1;)"));
  check_repair("a.cu", cuda_program(R"(
  while (atomicCAS(&flag, 0, 1) != 0) {}
  __threadfence_block();
  data[0] += 1;
  __threadfence_block();
  atomicExch(&flag, 0);)"),
               {}, 2);
  check_repair("a.cpp", lambda_program("    atomic_add(cells[0], 1, memory_order::relaxed, scope::block);"));
}

TEST_CASE("a plain update") {
  for (const char* line :
       {"  if (data[1] == 0) data[0]++;", "  data[0] = data[0] - 2;", "  data[data[1]] |= 1 << blockIdx.x;"})
    check_repair("a.cu", cuda_program(line));
}

TEST_CASE_FIXTURE(Workspace, "an atomic is not offered where a barrier is missing") {
  write("a.cu", cuda_program("  data[blockIdx.x] += data[1 - blockIdx.x];"));
  const Ran ran = run({"a.cu"});
  CHECK_STATUS(ran, 66);
  CHECK_FALSE(ran.says("fix:"));
}
