#include "sim/checks/task_checks.hpp"

#include "sim/checks/block_checks.hpp"

namespace warpcheck::sim {

TaskChecks::TaskChecks(std::shared_ptr<const Task> task, const CheckSettings& settings, Trial* trial, Journal* journal)
    : task_(std::move(task)), settings_(settings), trial_(trial), journal_(journal) {}

TaskChecks::~TaskChecks() {
  for (const auto& [offset, size] : freed_) wipe(offset, size);
  node_pool().give_back(std::move(node_chunks_), trial_ != nullptr ? 0 : live_tasks().next_serial());
}

BlockObserver& TaskChecks::block_started(Block& block) {
  // A slot's shadow outlives its blocks, and so must the clock that dates its records.
  static auto& by_slot = *new std::vector<std::unique_ptr<BlockChecks>>(kSlotCount);
  std::unique_ptr<BlockChecks>& checks = by_slot[block.slot / kSlotSize];
  if (!checks) checks = std::make_unique<BlockChecks>();
  checks->begin(*this, block);
  return *checks;
}

std::uint32_t TaskChecks::take_nodes() {
  const std::uint32_t chunk = node_pool().take_chunk();
  const std::scoped_lock lock(mutex_);
  if (chunk != 0) node_chunks_.push_back(chunk);
  return chunk;
}

void TaskChecks::wipe_at_end(const Allocation& allocation) {
  close_range(allocation.offset, allocation.size);
  const std::scoped_lock lock(mutex_);
  freed_.emplace_back(allocation.offset, allocation.size);
}

void TaskChecks::add_acquired(const Clock& clock) {
  const std::scoped_lock lock(mutex_);
  acquired_.join(clock);
}

}  // namespace warpcheck::sim
