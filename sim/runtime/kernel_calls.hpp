// What a GPU thread asks of the simulator, apart from its memory accesses.
#pragma once

#include <string_view>

#include "sim/checks/task_checks.hpp"

namespace warpcheck::sim {

/// Ends the running thread's launch, and makes the check incomplete. `what` is the cause, as a noun phrase.
[[noreturn]] void stop_kernel(Pc pc, Trap trap, std::string_view what);

}  // namespace warpcheck::sim
