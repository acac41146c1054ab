// Most of global memory is used by one worker at a time, and a locked instruction costs as much as the rest of a quick
// check. So the first worker to touch a stretch leases it until its stint ends, and may then leave out the locks.
// Another worker has to recall the lease first, which takes until the holder's next beat. After that, the stretch is
// common ground for the rest of the launch.
#pragma once

#include <atomic>

#include "sim/checks/planes.hpp"
#include "sim/engine/block.hpp"

namespace warpcheck::sim {

/// A stint, perhaps with `kRecalled`; or `common_ground`.
using Lease = std::uint64_t;
inline constexpr Lease kRecalled = 1;
inline constexpr Lease kCommon = 2;

/// Whether other workers may use a cell at the same time. None does in shared memory, or under a lease.
enum class Company : std::uint8_t { none, others };

constexpr Lease common_ground(Serial task) { return Lease{task} << 2U | kCommon; }

inline std::atomic_ref<Lease> lease_at(Offset offset) {
  return std::atomic_ref(reinterpret_cast<Lease*>(kLeasesBase)[offset / kStretch]);
}

/// It holds until the worker's next beat.
inline bool holds_lease(Offset offset) { return lease_at(offset).load() == warpcheck_running.stint; }

/// Makes a stretch the block's worker's, or `common`. The caller must hold no word's lock.
void lease_or_share(const Block& block, Offset offset, Lease common);

}  // namespace warpcheck::sim
