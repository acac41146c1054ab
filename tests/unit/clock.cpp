#include "sim/order/clock.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <random>
#include <vector>

using warpcheck::sim::Clock;

TEST_CASE("clocks agree with maps under random raises and joins, and never change a copy") {
  std::mt19937_64 random(1);
  std::vector<Clock::Key> keys(64);
  std::ranges::generate(keys, [&] { return random() >> (random() % 64); });
  std::vector<std::pair<Clock, std::map<Clock::Key, Clock::Time>>> clocks(12);
  for (int step = 0; step < 60000; ++step) {
    auto& [clock, expected] = clocks[random() % clocks.size()];
    const auto [other, other_expected] = clocks[random() % clocks.size()];
    if (random() % 64 == 0) {
      clock = {};
      expected.clear();
    } else if (random() % 8 == 0) {
      clock = other;
      expected = other_expected;
    } else if (random() % 4 == 0) {
      clock.join(other);
      for (const auto& [key, time] : other_expected) expected[key] = std::max(expected[key], time);
    } else {
      const Clock::Key key = keys[random() % keys.size()];
      const auto time = static_cast<Clock::Time>(random() % 100);
      random() % 8 == 0 ? clock.raise(key, time) : clock.extend(key, time);
      expected[key] = std::max(expected[key], time);
    }
    // A search turns a chain into a tree, so most steps go without one.
    if (step % 50 != 0) continue;
    for (auto& pair : clocks) {
      REQUIRE(std::ranges::all_of(keys, [&](Clock::Key key) { return pair.first.at(key) == pair.second[key]; }));
    }
  }
}

TEST_CASE("a join that adds nothing shares the whole tree") {
  Clock small;
  small.raise(5, 1);
  Clock large = small;
  for (Clock::Key key = 0; key < 100; ++key) large.raise(key, 2);
  Clock joined = large;
  joined.join(small);
  CHECK(joined.is(large));
}
