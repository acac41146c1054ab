// All simulated memory lies in one range at a fixed address, so that a hook classifies a pointer with a subtraction
// and a wild store near a buffer lands in a gap, never in the simulator's own data.
#pragma once

#include <warpcheck/detail/abi.hpp>

#include <cstddef>
#include <cstdint>

namespace warpcheck::sim {

/// A distance in bytes from the start of the arena.
using Offset = std::uint64_t;

#if defined(WARPCHECK_SMALL_ARENA) && defined(__x86_64__)
// With its shadow, this fits the low 512 GiB that ThreadSanitizer leaves a program.
inline constexpr std::uintptr_t kArenaBase = 0x10'0000'0000;
#else
inline constexpr std::uintptr_t kArenaBase = 0x2000'0000'0000;
#endif
#ifdef WARPCHECK_SMALL_ARENA
inline constexpr Offset kArenaSize = Offset{1} << 33U;
#else
inline constexpr Offset kArenaSize = Offset{1} << 39U;
#endif

/// The arena's first half has one slot of shared memory per resident block; its second is global memory.
inline constexpr Offset kSlotSize = Offset{1} << 21U;
inline constexpr Offset kGlobalStart = kArenaSize / 2;
inline constexpr Offset kSlotCount = kGlobalStart / kSlotSize < 16384 ? kGlobalStart / kSlotSize : 16384;

/// Allocations and shared variables start on a boundary of this many bytes, as `cudaMalloc`'s do.
inline constexpr Offset kGroupSize = 256;

enum class Space : std::uint8_t { shared, global };

constexpr Space space_of(Offset offset) { return offset < kGlobalStart ? Space::shared : Space::global; }
constexpr Offset round_up(Offset value, Offset step) { return (value + step - 1) / step * step; }
/// For a power of two. A division would cost more than most checks.
constexpr bool is_aligned(Offset offset, std::size_t alignment) { return (offset & (alignment - 1)) == 0; }
WARPCHECK_INLINE Offset offset_of(const volatile void* address) {
  return reinterpret_cast<std::uintptr_t>(address) - kArenaBase;
}
WARPCHECK_INLINE bool in_arena(const volatile void* address) { return offset_of(address) < kArenaSize; }
inline std::byte* address_of(Offset offset) { return reinterpret_cast<std::byte*>(kArenaBase + offset); }

/// One value for each of shared and global memory.
template <class T>
struct PerSpace {
  T values[2];
  constexpr T& operator[](Space space) { return values[static_cast<std::size_t>(space)]; }
  constexpr const T& operator[](Space space) const { return values[static_cast<std::size_t>(space)]; }
};

}  // namespace warpcheck::sim
