// Standard input has the verdicts of tsan_oracle.
#include <doctest/doctest.h>

#include <iostream>

#include "small_kernel.hpp"

using namespace test;

TEST_CASE("on barriers and atomics, the race check agrees with ThreadSanitizer") {
  std::array<unsigned, 2> counts{};
  unsigned seed = 0;
  for (bool has_race = false; std::cin >> seed >> has_race; ++counts.at(has_race ? 1 : 0)) {
    const SmallProgram program = random_hand_offs(seed, false);
    INFO("seed ", seed, "\n", program.text());
    REQUIRE(check_finds_race(program, "cxx") == has_race);
  }
  CHECK(counts[0] + counts[1] == 1000);
  CHECK(std::min(counts[0], counts[1]) > 200);
}
