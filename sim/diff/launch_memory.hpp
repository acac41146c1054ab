// The simulator's memory beside the record's, for one launch.
#pragma once

#include <algorithm>
#include <map>

#include "sim/memory/allocations.hpp"
#include "sim/record/record.hpp"

namespace warpcheck::sim {

using record::Bytes;

Bytes contents_of(const Allocation& allocation);

/// All of global memory, as it was when this was made.
class SavedMemory {
 public:
  SavedMemory();
  void restore() const;
  /// Null if it did not exist then.
  [[nodiscard]] const Bytes* find(const Allocation& allocation) const;

 private:
  std::map<Offset, Bytes> by_offset_;
};

/// Pairs the buffers of a recorded launch with the simulator's allocations.
class BufferPairs {
 public:
  struct Pair {
    const record::Buffer* recorded;
    const Allocation* own;  ///< null for a variable that the simulator lacks
  };

  explicit BufferPairs(const record::Launch& launch);

  /// In the record's order.
  [[nodiscard]] const std::vector<Pair>& all() const { return pairs_; }
  [[nodiscard]] bool has(const Allocation& own) const { return std::ranges::count(pairs_, &own, &Pair::own) > 0; }
  /// False if the two programs have not made the same allocations.
  [[nodiscard]] bool fit() const { return fit_; }

  /// The GPU's contents of a buffer, with its pointers turned into those that the simulator would hold.
  [[nodiscard]] Bytes translated(Bytes hardware, const Allocation& own) const;

 private:
  [[nodiscard]] bool points_elsewhere(std::uint64_t word) const;

  std::vector<Pair> pairs_;
  std::map<std::uint64_t, const Allocation*> by_hardware_address_;
  bool fit_ = true;
};

}  // namespace warpcheck::sim
