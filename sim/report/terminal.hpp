#pragma once

#include <string>

namespace warpcheck::sim {

/// Writes a report to standard error: in colour if that is a terminal, unless NO_COLOR is set.
void print_report(const std::string& text);

}  // namespace warpcheck::sim
