#include "sim/checks/publications.hpp"

#include <memory>
#include <mutex>
#include <utility>

#include "sim/engine/parallel.hpp"

namespace warpcheck::sim {

Publications::Entry& Publications::look_up(Offset offset) {
  if (!is_used_.load(std::memory_order_relaxed)) is_used_ = true;
  Shard& shard = shards_.at(offset % kShards);
  const std::scoped_lock lock(shard.lock);
  const auto [entry, is_new] = shard.entries.try_emplace(offset);
  if (is_new && parent_ != nullptr) {
    const Entries& inherited = parent_->shards_.at(offset % kShards).entries;
    if (const auto found = inherited.find(offset); found != inherited.end()) entry->second = found->second;
  }
  at_hand(offset).store(&*entry, std::memory_order_release);
  return *entry;
}

void Publications::clear(unsigned cores) {
  if (!is_used_.exchange(false)) return;
  auto dropped = std::make_unique<std::vector<Entries>>();
  std::size_t count = 0;
  bool has_busy = false;
  for (Shard& shard : shards_) {
    for (const auto& [offset, publication] : shard.entries) {
      at_hand(offset).store(nullptr, std::memory_order_relaxed);
      has_busy = has_busy || publication.is_busy();
    }
    count += shard.entries.size();
    if (!shard.entries.empty()) dropped->push_back(std::exchange(shard.entries, {}));
  }
  // Freeing the clocks of thousands of releases takes one core as long as it took all of them to run the launch.
  constexpr std::size_t kMany = 1024;
  if (cores > 1 && (has_busy || count >= kMany)) run_in_background(cores, 1, [all = dropped.release()] { delete all; });
}

Publications& global_publications() {
  static auto* const table = new Publications(nullptr);
  return *table;
}

}  // namespace warpcheck::sim
