// Correct programs, each with one barrier or fence removed, one scope narrowed, or one atomic made plain.
#include <fmt/format.h>

#include <regex>
#include <set>

#include "harness.hpp"

using namespace test;

namespace {

constexpr std::string_view kPlainForms = R"(
template <class T, class F> __device__ T plainly(T* cell, F change) { const T found = *cell; *cell = change(found); return found; }
template <class T, class V> __device__ T plainAdd(T* cell, V value) { return plainly(cell, [&](T found) { return found + value; }); }
template <class T, class V> __device__ T plainOr(T* cell, V value) { return plainly(cell, [&](T found) { return found | value; }); }
template <class T, class V> __device__ T plainMax(T* cell, V value) { return plainly(cell, [&](T found) { return found < value ? value : found; }); }
template <class T, class V> __device__ T plainInc(T* cell, V bound) { return plainly(cell, [&](T found) { return found >= bound ? 0 : found + 1; }); }
template <class T, class V> __device__ T plainExch(T* cell, V value) { return plainly(cell, [&](T) { return value; }); }
template <class T, class E, class V> __device__ T plainCAS(T* cell, E expected, V value) { const T found = *cell; if (found == T(expected)) *cell = value; return found; }
)";

struct Mutation {
  const char* name;
  const char* pattern;
  const char* replacement;
};

constexpr std::array kMutations{
    Mutation{"removed", R"(__sync(threads|warp)\(\)|__threadfence\(\))", "(void)0"},
    Mutation{"narrowed", R"((__threadfence|atomic(?:Add|Or|Max|Inc|Exch|CAS))\()", "$1_block("},
    Mutation{"narrowed", "thread_scope_device", "thread_scope_block"},
    Mutation{"relaxed", "memory_order_(acquire|release)", "memory_order_relaxed"},
    Mutation{"plain", R"(atomic(Add|Or|Max|Inc|Exch|CAS)(?:_block)?\()", "plain$1("}};

/// Changes that leave a program correct, or that CUDA has no function for. Model-labelled.
const std::set<std::string> kNotNeeded{
    "last_block_no_acquire.ok.cu:26 narrowed",  // only the last block adds
    "half_cas_past_end.ok.cu:18 narrowed",      // there is no atomicCAS_block for 16 bits
    "08-lock-step:12 removed",                  // each lane clears only its own cell
};

std::size_t count_caught(const fs::path& path, const std::string& source, const std::string& argument = "") {
  const Workspace workspace;
  workspace.write("plain.h", kPlainForms);
  const auto run = [&](const std::string& text) {
    workspace.write("mutant.cu", text);
    return workspace.run({"mutant.cu", "-include", "plain.h", "-I", kSource / "tests/bench/workloads", "--strict",
                          "--timeout", "30", "--", argument});
  };
  CHECK_STATUS(run(source), 0);
  std::size_t caught = 0;
  for (const Mutation& mutation : kMutations) {
    const std::regex pattern(mutation.pattern);
    for (std::sregex_iterator found(source.begin(), source.end(), pattern), end; found != end; ++found) {
      const std::string before = source.substr(0, static_cast<std::size_t>(found->position()));
      const std::string after = found->suffix();
      if (before.find("//", before.rfind('\n') + 1) != std::string::npos) continue;
      const std::string name =
          fmt::format("{}:{} {}", path.filename().string(), std::ranges::count(before, '\n') + 1, mutation.name);
      // Only its own block can reach shared memory.
      std::smatch variable;
      const bool is_in_shared = std::regex_search(after, variable, std::regex(R"(^&?(\w+))")) &&
                                std::regex_search(before, std::regex("__shared__[^;]*\\b" + variable.str(1) + "\\b"));
      if (kNotNeeded.contains(name) || (is_in_shared && std::string_view(mutation.name) == "narrowed")) continue;

      const Ran ran = run(fmt::format("{}{}{}", before, found->format(mutation.replacement), after));
      INFO(name, ": ", found->str(), after.substr(0, after.find('\n')), "\n", ran.err);
      CHECK(ran.status == 66);
      caught += ran.status == 66 ? 1 : 0;
    }
  }
  return caught;
}

}  // namespace

TEST_CASE("every mutant is reported") {
  std::size_t caught = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(kSource / "tests/programs/cases")) {
    const std::string source = read_file(entry.path());
    if (source.starts_with("// expect: clean\n")) caught += count_caught(entry.path(), source);
  }
  for (const auto& [name, size] : {std::pair("compact", "2048"), std::pair("histogram", "40000"),
                                   std::pair("reduce", "2048"), std::pair("matmul", "32"), std::pair("scan", "2048"),
                                   std::pair("locks", "2048"), std::pair("scatter", "16384")}) {
    const fs::path path = kSource / "tests/bench/workloads" / (std::string(name) + ".cu");
    caught += count_caught(path, read_file(path), size);
  }
  for (const char* lesson : {"01-lost-update", "02-producer-consumer", "03-load-then-add", "04-tearing", "05-flag",
                             "06-narrow-scope", "07-lock", "08-lock-step"})
    caught += count_caught(lesson, Workspace().execute({kTool, "learn", lesson, "--answer"}).out);
  MESSAGE(caught, " mutants");
  CHECK(caught >= 100);
}
