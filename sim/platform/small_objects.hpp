// Memory for the objects that workers make by the hundred thousand. In any thread but the first, glibc's malloc makes a
// system call for each page that it adds, and those calls wait for each other.
#pragma once

#include <cstddef>

namespace warpcheck::sim {

inline constexpr std::size_t kSmallObjectSize = 64;

/// Throws std::system_error.
void* allocate_small_object();
/// From any thread.
void free_small_object(void* object) noexcept;

}  // namespace warpcheck::sim
