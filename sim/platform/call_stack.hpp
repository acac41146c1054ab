#pragma once

#include <warpcheck/report.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace warpcheck::sim {

/// A return address in the checked program.
using Pc = std::uintptr_t;

#define WARPCHECK_CALLER reinterpret_cast<::warpcheck::sim::Pc>(__builtin_return_address(0))

/// Return addresses, innermost first; unused entries are 0.
using CallStack = std::array<Pc, 16>;

/// The running thread's stack, from the frame that `innermost` returns to.
CallStack capture_stack(Pc innermost);

/// The instruction at which a signal arrived, given the context that its handler got.
Pc interrupted_at(const void* signal_context);

/// The user's lines on a stack, innermost first, without those of system headers and of our own.
std::vector<source_line> user_lines(const CallStack& stack);

/// A name that is not mangled stays as it is.
std::string demangled(const char* symbol);

/// A hash of the registers and the stack that the program will go on with when the running call returns to `resume`.
std::uint64_t digest_of_caller_state(Pc resume, std::uintptr_t stack_top);

}  // namespace warpcheck::sim
