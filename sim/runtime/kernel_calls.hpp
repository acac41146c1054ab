// What a GPU thread asks of the simulator, apart from its memory accesses.
#pragma once

#include <string_view>

#include "sim/checks/task_checks.hpp"
#include "sim/engine/worker.hpp"
#include "sim/runtime/tracer.hpp"

namespace warpcheck::sim {

/// Ends the process unless the program's hooks come from this build.
WARPCHECK_API void on_hooks_loaded(const char* build) noexcept;

// Where the hooks go with all but the usual cases.
WARPCHECK_API void on_thread_exit() noexcept;
WARPCHECK_API void on_barrier(Pc pc) noexcept;
WARPCHECK_API void* on_shared_variable(const abi::shared_variable* variable, Pc pc) noexcept;

[[noreturn]] void refuse_host_call(Pc pc);

/// The running GPU thread, with its last access landed, for something that the explorer cannot follow.
[[gnu::always_inline]] inline Thread& calling_thread(Pc pc, std::string_view purpose) {
  if (current_thread() == nullptr) refuse_host_call(pc);
  if (warpcheck_running.tracer != nullptr) warpcheck_running.tracer->fail(pc, purpose);
  let_access_land(*warpcheck_running.thread);
  return *warpcheck_running.thread;
}

/// Warns of a line, once for each launch. It does nothing for host code.
void give_notice(Pc pc, std::string_view text);

/// Ends the running thread's launch, and makes the check incomplete. `what` is the cause, as a noun phrase.
[[noreturn]] void stop_kernel(Pc pc, Trap trap, std::string_view what);

}  // namespace warpcheck::sim
