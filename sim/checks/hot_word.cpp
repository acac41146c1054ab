// A counter that every thread updates would pass from core to core each time. So the threads of a block wait for each
// other, and the block takes the word once, as a GPU merges the updates of a warp.
#include "sim/checks/quick_update.hpp"
#include "sim/engine/worker.hpp"

namespace warpcheck::sim {

std::uint64_t BlockChecks::update_together(abi::atomic_form form, std::uint64_t operand, Pc pc) noexcept {
  Thread& thread = *current_thread();
  hot_word_.pc = pc;
  hot_word_.form = form;
  thread.operand = operand;
  return block_->worker->postpone(thread);
}

template <class Apply>
bool BlockChecks::update_without_record(Apply apply_all) {
  const Offset offset = hot_word_.offset;
  const std::size_t size = Access(Strength::atomic, hot_word_.form).size();
  approach(offset, size);
  const WordLock held(offset, size);
  const Control flags = control_at(offset).load(std::memory_order_relaxed) + kVersionStep;
  if ((flags & kPublished) != 0) return false;
  for (Offset word = offset; word < offset + size; word += kWordSize) {
    const Record found = record_at(Plane::strong_writes, word_cell(word)).load(std::memory_order_relaxed);
    if ((state_at(word) & (kRagged | kStrong)) != (kWhole | kStrong) || is_set(found) ||
        site_of(found) != last_together_.site || !order_.is_dead_end_in_task(found) ||
        !only_updates_conflict<Space::global>(word))
      return false;
  }
  control_at(offset).store(flags, std::memory_order_relaxed);
  last_together_.version = flags / kVersionStep;
  store_bits(address_of(offset), size, apply_all(load_bits(address_of(offset), size)));
  return true;
}

void BlockChecks::perform_postponed() {
  const Offset offset = hot_word_.offset;
  const Pc pc = std::exchange(hot_word_.pc, 0);
  const abi::atomic_form form = hot_word_.form;
  const Access access(Strength::atomic, form);
  const std::span<Thread> threads = block_->threads;
  const ThreadList& postponed = block_->postponed;
  bool changed = false;
  const auto apply_all = [&](std::uint64_t value) {
    for (const ThreadIndex index : postponed) {
      const AtomicOperation operation(form, threads[index].operand, 0);
      const std::uint64_t found = threads[index].result = value;
      value = operation.truncated(operation.apply(found, Space::global));
      changed = changed || value != found;
    }
    return value;
  };

  if (!enabled_) {
    update_bits(address_of(offset), access.size(), apply_all);
  } else {
    last_together_ = {.offset = offset, .site = sites.intern(pc, access)};
    if (!update_without_record(apply_all)) {
      for (const ThreadIndex index : postponed) {
        order_.enter(index);
        const Performed performed = perform(offset, {form, threads[index].operand, 0}, pc);
        threads[index].result = performed.found;
        changed = changed || performed.changed;
      }
      last_together_.version = last_strong_read_.version;
      block_->end_routine();
    }
    last_strong_read_.thread = kWholeBlock;
  }
  if (changed) block_->worker->note_progress();

  // Waiting pays only in company, and threads that poll the word have to do so on their own to be seen waiting.
  constexpr std::size_t kWorthWaiting = 4;
  constexpr std::int32_t kRest = 1024;
  Thread& first = threads[postponed.front()];
  const bool polls = !changed && block_->watches_of(first).polls.repeats(mix(pc, mix(offset, first.result)));
  if (polls || postponed.size() < kWorthWaiting) hot_word_.streak = -kRest;
}

}  // namespace warpcheck::sim
