// The C library as a kernel sees it. The hooks send a GPU thread's calls here.
#pragma once

#include <warpcheck/detail/abi.hpp>

#include <cstdarg>
#include <string>

namespace warpcheck::sim {

WARPCHECK_API int kernel_printf(const char* format, std::va_list arguments) noexcept;
WARPCHECK_API void* kernel_malloc(std::size_t size, std::uintptr_t pc) noexcept;
WARPCHECK_API void kernel_free(void* address, std::uintptr_t pc) noexcept;
[[noreturn]] WARPCHECK_API void kernel_assertion_failed(const char* condition, std::uintptr_t pc) noexcept;

/// As on a GPU, what kernels print appears when the host next waits.
void flush_kernel_output();
/// Replaces what has been printed since the last flush.
void replace_kernel_output(const std::string& text);

}  // namespace warpcheck::sim
