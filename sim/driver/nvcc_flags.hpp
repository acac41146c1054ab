#pragma once

#include <optional>

#include "models/device_profile.hpp"
#include "sim/platform/process.hpp"

namespace warpcheck::driver {

enum class Language : std::uint8_t { cuda, hip, cxx, c, linker_input };
enum class Goal : std::uint8_t {
  program,
  shared_library,
  archive,
  object,
  device_link,
  preprocessed,
  dependencies,
  version
};

struct Input {
  std::string path;
  Language language;
};

/// What an nvcc command line asks for. Flags that only steer code generation are accepted and dropped.
struct Job {
  Goal goal = Goal::program;
  std::vector<Input> inputs;
  std::string output;
  std::string standard;       ///< such as "c++17"; empty for the default
  unsigned architecture = 0;  ///< 90 for sm_90
  bool names_architecture = false;
  bool debug = false;
  bool for_debugger = false;
  bool is_unchecked = false;
  bool verbose = false;
  bool for_lock_step = false;
  Command preprocessor_flags;
  Command dependency_flags;
  Command host_flags;
  Command linker_flags;
};

/// With no `-arch`, the code is built for the device. Throws UsageError and Unsupported.
Job parse_nvcc_flags(const Command& arguments, const models::DeviceProfile& device = models::device_profiles().front());

}  // namespace warpcheck::driver
