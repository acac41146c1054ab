// A trial is an execution of a launch that the program never sees: it is watched closely, and then undone.
#pragma once

#include <optional>

#include "sim/checks/publications.hpp"
#include "sim/checks/snapshot.hpp"
#include "sim/checks/split_updates.hpp"
#include "sim/checks/stale_values.hpp"

namespace warpcheck::sim {

/// Asks what undefined values lead to, by giving those that one line reads a chosen byte.
struct FillProbe {
  Pc pc;
  std::byte fill;
};

/// Asks what a thread leaves in memory if all others run just after one of its loads, or just before it.
struct StaleLoadProbe {
  std::uint64_t block_number;
  ThreadIndex thread;
  SiteId load;
  bool others_run_first;

  bool stops_debugger = false;  ///< at the update that follows the load
  bool has_paused = false;
  bool has_spun = false;
  std::optional<std::uint64_t> memory_at_exit;
};

struct Trial {
  Snapshot snapshot;
  Publications publications{&global_publications()};
  std::optional<StaleValues> stale_values;
  std::optional<FillProbe> fill;
  std::optional<StaleLoadProbe> stale_load;
  /// A hash of what the kernel would have printed.
  std::uint64_t printed = 0;
  /// What the kernel took from the device heap.
  std::vector<const Allocation*> allocated;
};

}  // namespace warpcheck::sim
