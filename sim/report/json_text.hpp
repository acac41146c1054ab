#pragma once

#include <string>

namespace warpcheck {

/// A report as it is written to a file. Paths and output need not be UTF-8, so bad bytes are replaced.
template <class Json>
std::string json_text(const Json& report) {
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace warpcheck
