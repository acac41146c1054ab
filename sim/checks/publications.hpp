#pragma once

#include <array>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sim/order/knowledge.hpp"
#include "sim/platform/spin.hpp"

namespace warpcheck::sim {

/// The publications of global memory, by location. An entry is read and changed under its word's lock.
class Publications {
 public:
  /// A trial works on a table of its own, which copies entries from `parent` as it meets them.
  explicit Publications(const Publications* parent = nullptr) : parent_(parent) {}

  Publication& at(Offset offset) {
    if (!is_used_.load(std::memory_order_relaxed)) is_used_ = true;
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
    if (!is_used_.exchange(false)) return;
    std::vector<Entries> dropped;
    std::size_t count = 0;
    for (Shard& shard : shards_) {
      count += shard.entries.size();
      if (!shard.entries.empty()) dropped.push_back(std::exchange(shard.entries, {}));
    }
    // Freeing the clocks of thousands of locks takes one core as long as it took all of them to run the launch.
    constexpr std::size_t kWorthAThread = 1024;
    if (count >= kWorthAThread) std::thread([freed = std::move(dropped)] {}).detach();
  }

 private:
  using Entries = std::unordered_map<Offset, Publication>;
  static constexpr std::size_t kShards = 251;
  static std::size_t shard_of(Offset offset) { return offset % kShards; }

  struct alignas(kCacheLine) Shard {
    SpinLock lock;
    Entries entries;
  };
  const Publications* parent_;
  std::atomic<bool> is_used_{false};
  std::array<Shard, kShards> shards_;
};

inline Publications& global_publications() {
  static auto* const table = new Publications;
  return *table;
}

}  // namespace warpcheck::sim
