#pragma once

#include "sim/rewriter/edits.hpp"

namespace warpcheck::rewriter {

/// The compiler gives no hook for a thread's own arrays, so each subscript of one gets a check of its own.
/// [begin, end) is the body of a function that runs on the device.
void check_local_arrays(const Tokens& tokens, Edits& edits, std::size_t begin, std::size_t end);

}  // namespace warpcheck::rewriter
