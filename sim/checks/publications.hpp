#pragma once

#include <array>
#include <atomic>
#include <unordered_map>
#include <vector>

#include "sim/order/knowledge.hpp"
#include "sim/platform/spin.hpp"

namespace warpcheck::sim {

/// The publications of global memory, by location. An entry is read and changed under its word's lock.
class Publications {
 public:
  /// A trial works on a table of its own, which copies entries from `parent` as it meets them.
  explicit Publications(const Publications* parent) : parent_(parent), at_hand_(parent == nullptr ? kAtHand : 1) {}

  Publication& at(Offset offset) {
    Entry* entry = at_hand(offset).load(std::memory_order_acquire);
    return (entry != nullptr && entry->first == offset ? *entry : look_up(offset)).second;
  }
  /// `cores` is as for `run_in_background`.
  void clear(unsigned cores);

 private:
  using Entries = std::unordered_map<Offset, Publication>;
  using Entry = Entries::value_type;
  static constexpr std::size_t kShards = 251;
  static constexpr std::size_t kAtHand = 1U << 15U;
  struct alignas(kCacheLine) Shard {
    SpinLock lock;
    Entries entries;
  };

  std::atomic<Entry*>& at_hand(Offset offset) {
    return at_hand_[(offset / 4 + (offset >> 17U) * 4099) & (at_hand_.size() - 1)];
  }
  Entry& look_up(Offset offset);

  const Publications* parent_;
  /// Taking a shard's lock would fetch its line from another core.
  std::vector<std::atomic<Entry*>> at_hand_;
  std::atomic<bool> is_used_{false};
  std::array<Shard, kShards> shards_;
};

Publications& global_publications();

}  // namespace warpcheck::sim
