// What sim/share/debugger.py uses under `warpcheck run --debug`.
#pragma once

#include <cstdint>
#include <string>
#include <warpcheck/detail/abi.hpp>

extern "C" {
/// The debugger has a breakpoint here.
WARPCHECK_API void warpcheck_stop_at_fault();
/// 1 during an execution that the program does not see, which `gpu-break` passes over.
extern WARPCHECK_API int warpcheck_in_trial;
}

namespace warpcheck::sim {

/// Prints the text and stops, the first time that it is given this key.
void stop_in_debugger(std::uint64_t key, const std::string& text);

}  // namespace warpcheck::sim
