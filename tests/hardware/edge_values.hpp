// The values on which arithmetic most often differs between processors.
#pragma once

#include <cstdio>
#include <limits>
#include <type_traits>
#include <vector>

template <class T>
std::vector<T> edge_values() {
  using limits = std::numeric_limits<T>;
  if constexpr (std::is_integral_v<T>) {
    return {0, 1, 5, 7, limits::max() / 2 + 1, limits::max(), limits::lowest(), static_cast<T>(-2)};
  } else {
    return {T{0},
            -T{0},
            T{1},
            limits::epsilon() / 2,
            limits::denorm_min(),
            -limits::denorm_min(),
            limits::min(),
            T{-1.5} * limits::min(),
            limits::max(),
            limits::infinity(),
            -limits::infinity(),
            limits::quiet_NaN()};
  }
}
