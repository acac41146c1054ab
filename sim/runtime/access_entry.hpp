// Where the hooks go when they cannot dismiss an access themselves.
#pragma once

#include <warpcheck/detail/abi.hpp>

#include "sim/memory/arena.hpp"

namespace warpcheck::sim {

enum class Hooked : std::uint8_t { read, write, volatile_read, volatile_write, read_range, write_range };

/// For an aligned plain access to the arena by a GPU thread that has budget left.
template <Space S, std::size_t Size, bool Writes>
WARPCHECK_API void on_scalar_access(Offset offset, std::uintptr_t pc) noexcept;

/// For any access that is not to the running thread's stack.
WARPCHECK_API void on_access(const void* address, std::size_t size, Hooked how, std::uintptr_t pc) noexcept;

/// The same, for an access that a hook has taken from the budget, although none was left.
WARPCHECK_API void on_spent_budget(const void* address, std::size_t size, Hooked how, std::uintptr_t pc) noexcept;

WARPCHECK_API std::uint64_t on_atomic(const volatile void* address, abi::atomic_form form, std::uint64_t operand,
                                      std::uint64_t expected, std::uintptr_t pc) noexcept;
/// The program uses what its last atomic returned.
WARPCHECK_API void on_result_used() noexcept;

/// For `std::atomic` and the compiler's atomic built-ins.
WARPCHECK_API std::uint64_t on_std_atomic(const volatile void* address, abi::atomic_form form, std::uint64_t operand,
                                          std::uint64_t expected, std::uintptr_t pc) noexcept;
WARPCHECK_API void on_std_fence(memory_order order, std::uintptr_t pc) noexcept;

/// Under lock step, a GPU thread enters a basic block.
WARPCHECK_API void on_basic_block(std::uintptr_t pc) noexcept;

[[noreturn]] WARPCHECK_API void on_stack_overflow(std::uintptr_t pc) noexcept;

}  // namespace warpcheck::sim
