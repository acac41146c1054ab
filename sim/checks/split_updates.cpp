#include "sim/checks/split_updates.hpp"

#include <algorithm>
#include <map>

namespace warpcheck::sim {

bool SplitUpdates::start_waiting(SiteId load, SiteId update, Offset offset) {
  // Each wait keeps a block resident, so only the first few at each pair of lines are worth their cost.
  constexpr std::uint32_t kWaitsPerPair = 64;
  std::atomic<std::uint32_t>& waits = waits_.at((load * 31U + update) % waits_.size());
  if (waits.load(std::memory_order_relaxed) >= kWaitsPerPair) return false;
  const std::scoped_lock lock(mutex_);
  if (std::ranges::find(waiting_on_, offset) != waiting_on_.end()) return false;
  waiting_on_.push_back(offset);
  ++waits;
  return true;
}

void SplitUpdates::stop_waiting(Offset offset) {
  const std::scoped_lock lock(mutex_);
  std::erase(waiting_on_, offset);
}

void SplitUpdates::add(const std::vector<SplitUpdate>& updates) {
  constexpr std::size_t kCapacity = 1U << 17U;
  const std::scoped_lock lock(mutex_);
  updates_.append_range(updates);
  is_full_ = updates_.size() >= kCapacity;
}

std::optional<std::pair<SplitUpdate, SplitUpdate>> SplitUpdates::explain(
    const std::vector<std::pair<ThreadId, ThreadId>>& pairs) const {
  using Loaded = std::pair<Offset, std::uint64_t>;
  std::map<ThreadId, std::map<Loaded, const SplitUpdate*>> by_thread;
  for (const auto& [first, second] : pairs) {
    by_thread.try_emplace(first);
    by_thread.try_emplace(second);
  }
  const std::scoped_lock lock(mutex_);
  for (const SplitUpdate& update : updates_) {
    // A load and an add with a barrier between them are how a counting barrier works.
    const auto theirs = by_thread.find(update.thread);
    if (theirs != by_thread.end() && !update.spans_barrier) {
      theirs->second.emplace(Loaded(update.load.offset, update.load.value), &update);
    }
  }
  for (const auto& [first, second] : pairs) {
    for (const auto& [loaded, one] : by_thread[first]) {
      const auto other = by_thread[second].find(loaded);
      if (other == by_thread[second].end()) continue;
      if (one->was_overtaken()) return std::pair(*one, *other->second);
      if (other->second->was_overtaken()) return std::pair(*other->second, *one);
    }
  }
  return std::nullopt;
}

}  // namespace warpcheck::sim
