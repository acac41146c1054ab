// A counter that every thread updates would pass from core to core each time. So the threads of a block wait for each
// other, and the block takes the word once, as a GPU merges the updates of a warp.
#include "sim/checks/quick_update.hpp"
#include "sim/engine/worker.hpp"

namespace warpcheck::sim {

std::optional<std::uint64_t> BlockChecks::update_together(Offset offset, const AtomicOperation& operation, Pc pc) {
  Thread& thread = *warpcheck_running.thread;
  if (!postponed_.empty() &&
      (postponed_.front().thread->waits_at != pc || postponed_.front().operation.form() != operation.form()))
    return std::nullopt;
  postponed_.push_back({&thread, operation});
  const std::uint64_t found = block_->worker->postpone(thread, pc);
  if (!last_together_.was_made) return std::nullopt;
  const Epoch now = order_.now();
  if (enabled_)
    last_strong_read_ = {offset, last_together_.version, now.time, now.thread,
                         sites.intern(pc, Access(Strength::atomic, operation.form()))};
  last_atomic_was_split_ = false;
  return found;
}

void BlockChecks::perform_postponed() {
  const Offset offset = hot_word_.offset;
  const AtomicOperation& first = postponed_.front().operation;
  const auto apply_all = [&](std::uint64_t value) {
    for (const auto& [thread, operation] : postponed_)
      value = operation.truncated(operation.apply(thread->result = value, Space::global));
    return value;
  };

  if (enabled_) {
    const SiteId site = sites.intern(postponed_.front().thread->waits_at, Access(Strength::atomic, first.form()));
    const WordLock held(offset, first.size());
    const Control flags = control_at(offset).load(std::memory_order_relaxed) + kVersionStep;
    bool needs_no_record = (flags & kPublished) == 0;
    for (Offset word = offset; word < offset + first.size() && needs_no_record; word += kWordSize) {
      const Record found = record_at(Plane::strong_writes, word_cell(word)).load(std::memory_order_relaxed);
      needs_no_record = (state_at(word) & (kRagged | kStrong)) == (kWhole | kStrong) && !is_set(found) &&
                        site_of(found) == site && order_.is_dead_end_in_task(found) &&
                        only_updates_conflict<Space::global>(word);
    }
    last_together_.was_made = needs_no_record;
    if (needs_no_record) {
      control_at(offset).store(flags, std::memory_order_relaxed);
      last_together_.version = flags / kVersionStep;
      store_bits(address_of(offset), first.size(), apply_all(load_bits(address_of(offset), first.size())));
    }
  } else {
    update_bits(address_of(offset), first.size(), apply_all);
    last_together_.was_made = true;
  }

  // Waiting pays only in company.
  constexpr std::size_t kWorthWaiting = 4;
  constexpr std::int32_t kRest = 1024;
  if (postponed_.size() < kWorthWaiting) hot_word_.streak = -kRest;
  postponed_.clear();
}

}  // namespace warpcheck::sim
