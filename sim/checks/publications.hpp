#pragma once

#include <array>
#include <mutex>
#include <unordered_map>

#include "sim/order/knowledge.hpp"
#include "sim/platform/spin.hpp"

namespace warpcheck::sim {

/// The publications of global memory, by location. An entry is read and changed under its word's lock.
class Publications {
 public:
  /// A trial works on a table of its own, which copies entries from `parent` as it meets them.
  explicit Publications(const Publications* parent = nullptr) : parent_(parent) {}

  Publication& at(Offset offset) {
    Shard& shard = shards_.at(shard_of(offset));
    const std::scoped_lock lock(shard.lock);
    const auto [entry, is_new] = shard.entries.try_emplace(offset);
    if (is_new && parent_ != nullptr) {
      const auto& inherited = parent_->shards_.at(shard_of(offset)).entries;
      if (const auto found = inherited.find(offset); found != inherited.end()) entry->second = found->second;
    }
    return entry->second;
  }

  void clear() {
    for (Shard& shard : shards_) {
      if (!shard.entries.empty()) shard.entries = {};
    }
  }

 private:
  static constexpr std::size_t kShards = 61;
  static std::size_t shard_of(Offset offset) { return offset % kShards; }

  struct alignas(kCacheLine) Shard {
    SpinLock lock;
    std::unordered_map<Offset, Publication> entries;
  };
  const Publications* parent_;
  std::array<Shard, kShards> shards_;
};

inline Publications& global_publications() {
  static auto* const table = new Publications;
  return *table;
}

}  // namespace warpcheck::sim
