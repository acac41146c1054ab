// Where shadow state lies. Each kind has a plane of its own, so that a buffer pays only for the ways it is used.
#pragma once

#include <warpcheck/detail/abi.hpp>

#include "sim/memory/arena.hpp"

namespace warpcheck::sim {

/// A cell shadows one aligned 4-byte word or, where parts of a word are accessed, one byte.
using Cell = std::uint64_t;

inline constexpr Offset kWordSize = 4;
/// States and leases change a stretch at a time, which keeps the slow paths rare.
inline constexpr Offset kStretch = 4096;
inline constexpr Cell kWordCount = kArenaSize / kWordSize;
inline constexpr Cell kCellCount = kWordCount + kArenaSize;

constexpr Cell word_cell(Offset offset) { return offset / kWordSize; }
constexpr Cell byte_cell(Offset offset) { return kWordCount + offset; }
constexpr Offset offset_of_cell(Cell cell) { return cell < kWordCount ? cell * kWordSize : cell - kWordCount; }

enum class Plane : std::uint8_t {
  reads,          ///< the plain reads since the last plain write
  writes,         ///< the last plain write
  strong_reads,   ///< the atomic and volatile reads since then
  strong_writes,  ///< the atomic and volatile writes since then, or a plain write that raced with the last
};
inline constexpr Plane kPlanes[]{Plane::reads, Plane::writes, Plane::strong_reads, Plane::strong_writes};

// The odd pages keep a cell's records in different cache sets.
inline constexpr std::uintptr_t kPlanePitch = kCellCount * sizeof(std::uint64_t) + 4096 + 640;
inline constexpr std::uintptr_t kPlanesBase = kArenaBase + kArenaSize + 2048;
inline constexpr std::uintptr_t kControlsBase = kPlanesBase + 4 * kPlanePitch;
inline constexpr std::uintptr_t kStatesBase = kControlsBase + kWordCount * sizeof(std::uint32_t);
inline constexpr std::uintptr_t kLeasesBase = kStatesBase + kWordCount;
inline constexpr std::uintptr_t kShadowEnd = kLeasesBase + kArenaSize / kStretch * sizeof(std::uint64_t);

WARPCHECK_INLINE std::uint64_t* plane_entry(Plane plane, Cell cell) {
  return reinterpret_cast<std::uint64_t*>(kPlanesBase + static_cast<std::uintptr_t>(plane) * kPlanePitch) + cell;
}

}  // namespace warpcheck::sim
