// The quick path of atomics: counters and histograms, whose updates order nothing and conflict with nothing.
#pragma once

#include "sim/checks/block_checks.hpp"

namespace warpcheck::sim {

template <Space S, class Word>
[[gnu::always_inline]] inline std::optional<Word> BlockChecks::quick_update(Offset offset,
                                                                            const AtomicOperation& operation, Pc pc) {
  const Access access(Strength::atomic, operation.form());
  constexpr scope kNeeded = S == Space::shared ? scope::block : scope::device;
  if (access.op() <= abi::operation::compare_exchange || access.order() != memory_order::relaxed ||
      access.reach() < kNeeded || !allows_quick_updates_ || order_.has_standing_release() ||
      (S == Space::shared && offset - slot_ >= kSlotSize)) {
    return std::nullopt;
  }
  const SiteId site = sites.intern(pc, access);
  const auto is_settled = [&](Plane plane, Offset word) {
    return order_.is_settled(S, record_at(plane, word_cell(word)).load());
  };
  const auto record_word = [&](Offset word) __attribute__((always_inline)) {
    const WordState state = state_at(word);
    if ((state & (kRagged | kStrong)) != (kWhole | kStrong)) return false;
    const auto strong_writes = record_at(Plane::strong_writes, word_cell(word));
    const Record found = strong_writes.load(std::memory_order_relaxed);
    if (order_.is_stale(S, found)) {
      if (!is_initialized(word, order_.first_record(S))) return false;
      strong_writes.store(with_site(order_.stamp(S), site),
                          S == Space::shared ? std::memory_order_relaxed : std::memory_order_seq_cst);
    } else if (site_of(found) != site || !stands_for_running_thread(S, found)) {
      return false;
    }
    return is_settled(Plane::reads, word) && is_settled(Plane::strong_reads, word) &&
           ((state_at(word) & kWritten) == 0 || is_settled(Plane::writes, word));
  };

  const WordLock held(S == Space::global ? offset : 0, sizeof(Word));
  const Control flags = control_at(offset).load(std::memory_order_relaxed) + kVersionStep;
  if ((flags & kPublished) != 0 || !record_word(offset) ||
      (sizeof(Word) > kWordSize && !record_word(offset + kWordSize))) {
    return std::nullopt;
  }
  control_at(offset).store(flags, std::memory_order_relaxed);
  const Epoch now = order_.now();
  last_strong_read_ = {offset, flags / kVersionStep, now.time, now.thread, site};
  last_atomic_was_split_ = false;
  const std::atomic_ref value(*reinterpret_cast<Word*>(address_of(offset)));
  const Word found = value.load(std::memory_order_relaxed);
  value.store(static_cast<Word>(operation.apply(found, S)), std::memory_order_relaxed);
  return found;
}

}  // namespace warpcheck::sim
