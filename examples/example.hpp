// What the examples share. Each runs its right form, or with the argument `wrong` its wrong one.
#pragma once

#include <cstdio>
#include <string_view>

namespace example {

inline std::string_view form(int count, char** words) { return count > 1 ? words[1] : ""; }

inline bool wants_wrong_form(int count, char** words) { return form(count, words) == "wrong"; }

/// Prints whether the answer is right, and returns the exit status. A racy kernel's answer is often right.
inline int verdict(bool is_right) {
  std::puts(is_right ? "ok" : "wrong");
  return is_right ? 0 : 1;
}

}  // namespace example
