#pragma once

#include <algorithm>
#include <random>
#include <vector>

template <class T>
std::vector<T> random_below(int count, int bound) {
  static std::minstd_rand random(1);
  std::vector<T> values(static_cast<std::size_t>(count));
  std::ranges::generate(values, [&] { return static_cast<T>(random() % static_cast<unsigned>(bound)); });
  return values;
}
