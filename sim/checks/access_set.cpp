#include "sim/checks/access_set.hpp"

#include <utility>

#include "sim/platform/virtual_memory.hpp"

namespace warpcheck::sim {

NodePool::NodePool() : nodes_(reinterpret_cast<SetNode*>(reserve_pages(kNodeLimit * sizeof(SetNode)))) {}

std::uint32_t NodePool::take_chunk() {
  const std::scoped_lock lock(mutex_);
  if (free_.empty()) return unused_ == kNodeLimit ? 0 : std::exchange(unused_, unused_ + kChunk);
  const std::uint32_t chunk = free_.back();
  free_.pop_back();
  return chunk;
}

void NodePool::give_back(std::vector<std::uint32_t> chunks, Serial last_needed) {
  if (chunks.empty()) return;
  if (last_needed == 0) {
    free_.append_range(chunks);
  } else {
    resting_.emplace_back(last_needed, std::move(chunks));
  }
}

void NodePool::reclaim(Serial horizon) {
  for (; !resting_.empty() && resting_.front().first <= horizon; resting_.pop_front()) {
    give_back(std::move(resting_.front().second), 0);
  }
}

NodePool& node_pool() {
  static auto* const pool = new NodePool;
  return *pool;
}

}  // namespace warpcheck::sim
