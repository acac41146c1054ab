// Switching stacks. Boost.Context also saves the floating-point mode, which no GPU thread changes; that stalls the
// processor, and doubles the cost of a barrier.
#pragma once

#include <cstdint>

namespace warpcheck::sim {

/// A suspended computation: its stack pointer, below which its registers lie.
using Context = void*;

/// Suspends the caller into `from` and resumes `to`, whose own call of this then returns `value`. It resumes by a jump,
/// so that a tail call of it goes straight on in the kernel, with no return for the processor to mispredict.
extern "C" __attribute__((visibility("hidden"))) std::uint64_t warpcheck_switch_context(Context* from, Context to,
                                                                                        std::uint64_t value) noexcept;

/// For a context that will soon be resumed: its registers, and the frame above them.
[[gnu::always_inline]] inline void prefetch_context(Context context) {
  __builtin_prefetch(context);
  __builtin_prefetch(static_cast<char*>(context) + 64);
}

/// A context that starts `entry`, which must never return, on the stack that ends at `stack_top`.
Context make_context(std::uintptr_t stack_top, void (*entry)());

}  // namespace warpcheck::sim
