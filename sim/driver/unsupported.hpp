#pragma once

#include <set>
#include <stdexcept>
#include <string>

namespace warpcheck::driver {

/// The program uses a part of CUDA that warpcheck lacks, so it cannot be checked.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// For a source that does not compile: throws Unsupported, with the name and the line, if one of its files uses
/// something that is known to be missing.
void refuse_unsupported(const std::set<std::string>& files);

}  // namespace warpcheck::driver
