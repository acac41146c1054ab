// The lambda API under the vendors' own compilers. No GPU is needed.
#include <fmt/format.h>

#include <map>
#include <regex>
#include <sstream>

#include "harness.hpp"

using namespace test;

namespace {

Command nvcc(const Command& words) {
  Command command{find_program("nvcc"), "-std=c++20", "--extended-lambda", "-arch=sm_90", "-x", "cu", "-I",
                  kSource / "include"};
  command.append_range(words);
  return command;
}

Command hipcc(const Command& words) {
  Command command{
      "env", "HIP_PLATFORM=amd", find_program("hipcc"), "-std=c++20", "-O2", "--offload-arch=gfx90a", "-x", "hip",
      "-I",  kSource / "include"};
  command.append_range(words);
  return command;
}

/// One of tests/hardware/instructions.cu.
struct Kernel {
  std::string name, op, type, order, reach;
  std::string instructions;  ///< those that match a pattern, with a space after each

  [[nodiscard]] std::string bits() const { return type.substr(1); }
  [[nodiscard]] bool is_float() const { return type.front() == 'f'; }
  [[nodiscard]] bool picks() const { return op == "min" || op == "max"; }
  [[nodiscard]] bool acquires() const { return op != "store" && order != "relaxed" && order != "release"; }
  [[nodiscard]] bool releases() const { return op != "load" && order != "relaxed" && order != "acquire"; }
};

std::vector<Kernel> kernels_in(const std::string& assembly, const std::regex& instruction) {
  const std::regex start(R"(^(?:\.visible \.entry )?((\w+?)__(\w\d\d)__(\w+?)__(\w+))[(:])");
  std::vector<Kernel> kernels;
  std::istringstream lines(assembly);
  std::smatch part;
  for (std::string line; std::getline(lines, line);) {
    if (line.contains("__") && std::regex_search(line, part, start))
      kernels.push_back({part[1], part[2], part[3], part[4], part[5]});
    if (!kernels.empty() && std::regex_search(line, part, instruction, std::regex_constants::match_continuous))
      kernels.back().instructions += part.str(1) + (line.contains(" glc") ? "+glc " : " ");
  }
  // Operations on integers and on floats, two counters and the fence; in 5 orders and 4 scopes.
  CHECK(kernels.size() == (4 * 11 + 2 * 8 + 2 + 1) * 5 * 4);
  return kernels;
}

std::string expected_ptx(const Kernel& kernel) {
  const std::string scope = kernel.reach == "system" ? ".sys" : kernel.reach == "device" ? ".gpu" : ".cta";
  const bool is_seq_cst = kernel.order == "seq_cst";
  const std::string fence = is_seq_cst ? "fence.sc" + scope + ' ' : "";
  if (kernel.op == "fence") return is_seq_cst || kernel.order == "relaxed" ? fence : "fence.acq_rel" + scope + ' ';
  const auto access = [&](const char* name, const char* order) {
    return fmt::format("{}.{}{}.b{} ", name, order, scope, kernel.bits());
  };
  if (kernel.op == "load") return fence + access("ld", kernel.acquires() ? "acquire" : "relaxed");
  if (kernel.op == "store") return fence + access("st", kernel.releases() && !is_seq_cst ? "release" : "relaxed");

  // Relaxed and the device's scope are what `atom` has unless it says otherwise.
  const std::string how = kernel.order == "relaxed" ? ".global" + (scope == ".gpu" ? "" : scope)
                                                    : '.' + (is_seq_cst ? "acquire" : kernel.order) + scope;
  const auto atom = [&](const std::string& op, char type) {
    return fmt::format("{}atom{}.{}.{}{} ", fence, how, op, type, kernel.bits());
  };
  if (kernel.picks())
    return kernel.is_float() ? access("ld", "relaxed") + atom("cas", 'b') : atom(kernel.op, kernel.type.front());
  if (kernel.op == "add" || kernel.op == "sub") return atom("add", kernel.is_float() ? 'f' : 'u');
  if (kernel.op == "inc" || kernel.op == "dec") return atom(kernel.op, 'u');
  return atom(kernel.op == "exchange" ? "exch" : kernel.op.substr(kernel.op.find('_') + 1), 'b');
}

/// A pattern. Up to a block, the threads share a cache, and so need no cache instruction.
std::string expected_gfx90a(const Kernel& kernel) {
  const bool is_system = kernel.reach == "system";
  const bool is_wide = is_system || kernel.reach == "device";
  const bool is_fence = kernel.op == "fence";
  const std::string before = is_system && (kernel.releases() || (is_fence && kernel.acquires())) ? "buffer_wbl2 " : "";
  const std::string after = !kernel.acquires() || !is_wide ? ""
                            : is_system                    ? "(buffer_wbl2 )?buffer_invl2 buffer_wbinvl1_vol "
                                                           : "buffer_wbinvl1_vol ";
  if (is_fence) return ".*store_dword " + before + after + "global_load.*";
  const std::string word = kernel.bits() == "64" ? "dwordx2" : "dword";
  if (kernel.op == "store") return before + "global_store_" + word + ' ';
  const std::string result = "global_store_" + word + ' ';
  if (kernel.op == "load") return "global_load_" + word + (is_wide ? R"(\+glc )" : " ") + after + result;

  const std::map<std::string, std::string> names{{"exchange", "swap"}, {"cas", "cmpswap"}, {"sub", "add"}};
  std::string op = names.contains(kernel.op) ? names.at(kernel.op) : kernel.op.substr(kernel.op.find('_') + 1);
  if (kernel.picks()) op.insert(0, 1, kernel.type.front());
  const bool loops = kernel.is_float() && (op == "add" || kernel.picks());
  return fmt::format(R"({}{}global_atomic_{}{}\+glc {}{})", loops ? R"(global_load_\S+ )" : "", before,
                     loops ? "cmpswap" : op, kernel.bits() == "64" ? "_x2" : "", after, result);
}

void check_examples(const std::function<Command(const Command&)>& compiler) {
  for (const char* name : {"atomic_functions", "compaction", "producer_consumer", "racing_stores", "wide_counter"})
    CHECK_STATUS(Workspace().execute(compiler({kSource / "examples" / (std::string(name) + ".cpp"), "-o", "program"})),
                 0);
}

void check_errors(const std::function<Command(const Command&)>& compiler) {
  for (const auto& [function, message] :
       {std::pair("f(short& x) { atomic_add(x, 1); }", "only for 32-bit and 64-bit integers"),
        std::pair("f(float& x) { atomic_or(x, 1); }", "only for integers"),
        std::pair("f(int x) { atomic_add(x + 1, 1); }", "not a temporary")}) {
    const Workspace workspace;
    workspace.write(
        "a.cpp",
        std::string("#include <warpcheck/atomic.hpp>\nusing namespace warpcheck; WARPCHECK_FUNCTION void ") + function);
    const Ran ran = workspace.execute(compiler({"-c", "a.cpp"}));
    INFO(ran.err);
    CHECK(ran.says(message));
    CHECK(ran.says("1 error "));
  }
}

}  // namespace

TEST_CASE_FIXTURE(Workspace, "each atomic is the PTX instruction of its order and scope") {
  NEEDS("nvcc");
  CHECK_STATUS(execute(nvcc({"-w", "-ptx", kSource / "tests/hardware/instructions.cu", "-o", "a.ptx"})), 0);
  for (const Kernel& kernel :
       kernels_in(read_file(*this / "a.ptx"), std::regex(R"(\s*((?:atom|fence|(?:ld|st)(?=\.rel|\.acq))[\w.]+))"))) {
    CAPTURE(kernel.name);
    CHECK(kernel.instructions == expected_ptx(kernel));
  }
}

TEST_CASE_FIXTURE(Workspace, "each atomic is the gfx90a instruction, with the cache control of its order and scope") {
  NEEDS("hipcc");
  CHECK_STATUS(execute(hipcc({"-S", "--cuda-device-only", kSource / "tests/hardware/instructions.cu", "-o", "a.s"})),
               0);
  for (const Kernel& kernel : kernels_in(read_file(*this / "a.s"), std::regex(R"(\t((?:global|flat|buffer)_\w+))"))) {
    const std::string expected = expected_gfx90a(kernel);
    INFO(kernel.name, ": ", kernel.instructions, "is not ", expected);
    CHECK(std::regex_match(kernel.instructions, std::regex(expected)));
  }
}

TEST_CASE("nvcc builds the examples, and refuses misuse with one error") {
  NEEDS("nvcc");
  check_examples(nvcc);
  check_errors(nvcc);
}

TEST_CASE("hipcc builds the examples, and refuses misuse with one error") {
  NEEDS("hipcc");
  check_examples(hipcc);
  check_errors(hipcc);
}
