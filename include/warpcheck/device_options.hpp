#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace warpcheck {

struct model;

/// What is left empty comes from the command line or WARPCHECK_OPTIONS, and otherwise has its default.
struct device_options {
  std::string model{};    ///< as `--model`
  std::string profile{};  ///< as `--device`
  std::optional<std::uint64_t> seed{};
  unsigned jobs = 0;
  std::uint64_t budget = 0;                 ///< as `--budget`
  const struct model* own_model = nullptr;  ///< in place of a built-in one; it must outlive the device
};

}  // namespace warpcheck
