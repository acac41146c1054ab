#pragma once

#include <cstddef>
#include <cstdint>

namespace warpcheck::sim {

inline constexpr std::size_t kHugePage = std::size_t{1} << 21U;

/// Reserves zeroed address space that costs memory only where it is written. Throws std::system_error.
std::byte* reserve_pages(std::size_t size, std::uintptr_t fixed_address = 0);
/// Zeroes a range, handing its whole pages back to the system.
void zero_pages(void* begin, std::size_t size);
void prefer_huge_pages(void* begin, std::size_t size);
/// Gives memory to a range, which may be in use meanwhile.
void map_pages(void* begin, std::size_t size);

bool is_mapped(std::uintptr_t address);

}  // namespace warpcheck::sim
