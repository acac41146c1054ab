#include "sim/rewriter/rewriter.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <random>

using namespace warpcheck::rewriter;

namespace {

std::string without_spaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

}  // namespace

TEST_CASE("a launch keeps its whole callee") {
  for (const std::string callee :
       {"k", "::a::b::k", "k<(1>2),f<int>>", "(*pointer)", "table[i]", "choose(x)", "s.member", "T::template k<1>"}) {
    CAPTURE(callee);
    CHECK(without_spaces(rewrite("if (x) " + callee + "<<<g, n<int>>>>(a);")) ==
          without_spaces("if (x) (::warpcheck::cuda::configure(g, n<int>), " + callee + "(a));"));
  }
  CHECK(rewrite("k << < 1, 2 >> > ();").starts_with("(::warpcheck::cuda::configure(1, 2), k"));
}

TEST_CASE("C++ that only looks like CUDA is left alone") {
  const std::string text = R"cpp(
    const char* a = "k<<<1, 1>>>() __shared__ \" __global__";
    const char* b = R"x(")<<<1,1>>>( __device__ )x";
    int c = 1'000 + '"';
    friend S& operator<< <T>(S&, A<B<C<T>>> (*)());
    __attribute__((__noinline__)) void f();
  )cpp";
  CHECK(rewrite(text) == text);
}

TEST_CASE("every token stays on its line") {
  const std::string text =
      "__device__ int\nx = 1;\n__global__ void\nk(int\na) {\n__shared__\nint s[4];\n}\nvoid f() "
      "{\nk<<<1,\n2>>>(\n3);\n}\n";
  CHECK(std::ranges::count(rewrite(text), '\n') == std::ranges::count(text, '\n'));
}

TEST_CASE("malformed source comes back for the compiler to diagnose") {
  const std::array pieces{"__global__", "__device__",
                          "__shared__", "__constant__",
                          "static",     "extern",
                          "template",   "namespace",
                          "struct",     "operator",
                          "asm",        "typedef",
                          "x",          "int",
                          "<<<",        ">>>",
                          "<",          ">",
                          "(",          ")",
                          "[",          "]",
                          "{",          "}",
                          ";",          ",",
                          "=",          "::",
                          ":",          "*",
                          "\"",         "R\"",
                          "1",          "\n# 3 \"f\"\n"};
  std::mt19937 random(2);
  const auto soup = [&] {
    std::string text;
    for (auto length = random() % 30; length > 0; --length) text.append(pieces.at(random() % pieces.size())) += ' ';
    return text;
  };
  for (int round = 0; round < 20000; ++round) {
    const std::string text = soup();
    CAPTURE(text);
    REQUIRE_NOTHROW(rewrite(merge_passes(text, soup())));
  }
}
