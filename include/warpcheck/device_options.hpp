#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace warpcheck {

/// What is left empty comes from the command line or WARPCHECK_OPTIONS, and otherwise has its default.
struct device_options {
  std::string model{};    ///< as `--model`
  std::string profile{};  ///< as `--device`
  std::optional<std::uint64_t> seed{};
  unsigned jobs = 0;
};

}  // namespace warpcheck
