// Misuse that the compiler catches, with one error that gives the fix.
#include <regex>
#include <set>

#include "harness.hpp"

using namespace test;

namespace {

void check_error(const std::string& file, const std::string& source, const std::string& message,
                 const Command& flags = {}) {
  const Workspace workspace;
  workspace.write(file, source);
  Command command{kTool, "cc", "-c", file};
  command.append_range(flags);
  const Ran ran = workspace.execute(command);
  INFO(source, ran.err);
  CHECK(ran.status == 64);
  CHECK(ran.says(message));
  CHECK(ran.says(file + ":2"));
  const std::regex error("error: .*");
  CHECK(std::set<std::string>(std::sregex_token_iterator(ran.err.begin(), ran.err.end(), error), {}).size() == 1);
}

void check_lambda_error(const std::string& function, const std::string& message) {
  check_error("a.cpp", "#include <warpcheck/atomic.hpp>\nusing namespace warpcheck; " + function, message);
}

}  // namespace

TEST_CASE("the lambda API refuses what a GPU lacks") {
  check_lambda_error("void f(short& x) { atomic_add(x, 1); }", "only for 32-bit and 64-bit integers");
  check_lambda_error("void f(long double& x) { atomic_ref(x).load(); }", "only for 32-bit and 64-bit integers");
  check_lambda_error("struct S { int a, b; }; atomic<S> x;", "only for 32-bit and 64-bit integers");
  check_lambda_error("void f(float& x) { atomic_or(x, 1); }", "only for integers");
  check_lambda_error("void f(long& x) { atomic_inc(x, 1); }", "32-bit unsigned");
  check_lambda_error("void f(int x) { atomic_add(x + 1, 1); }", "not a temporary");
  check_lambda_error("void f() { atomic_ref<const int>(1).load(); }", "not a temporary");
  check_lambda_error("void f(const int& x) { atomic_store(x, 1); }", "can only load");
}

TEST_CASE("CUDA has exactly nvcc's overloads") {
  const auto check = [](const std::string& kernel, const std::string& message, const Command& flags = {}) {
    check_error("a.cu", "#include <cstdint>\n__global__ void " + kernel, message, flags);
  };
  check("k(uint64_t* x) { atomicAdd(x, 1); }", "cast the pointer to `unsigned long long*`");
  check("k(long long* x) { atomicCAS_block(x, 1, 2); }", "cast the pointer");
  check("k(int64_t* x) { atomicMax(x, 1); }", "`long long*`");
  check("k(unsigned long long* x) { atomicSub(x, 1); }", "negated");
  check("k(float* x) { atomicMin(x, 1.0f); }", "cuda::atomic_ref");
  check("k(double* x) { atomicAdd(x, 1.0); }", "atomicAdd", {"-arch=sm_52"});
}
