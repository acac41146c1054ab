// The quick path of atomics: counters and histograms, whose updates order nothing and conflict with nothing.
#pragma once

#include "sim/checks/block_checks.hpp"
#include "sim/engine/launch.hpp"

namespace warpcheck::sim {

template <Space S>
constexpr bool only_counts(Access access) {
  return access.op() > abi::operation::compare_exchange && access.order() == memory_order::relaxed &&
         access.reach() >= (S == Space::shared ? scope::block : scope::device);
}

template <Space S>
[[gnu::always_inline]] inline bool BlockChecks::only_updates_conflict(Offset word) const {
  const auto is_settled = [&](Plane plane) __attribute__((always_inline)) {
    return order_.is_settled(S, record_at(plane, word_cell(word)).load());
  };
  return is_settled(Plane::reads) && is_settled(Plane::strong_reads) &&
         ((state_at(word) & kWritten) == 0 || is_settled(Plane::writes));
}

// Any other access to a word that has been updated in this phase takes a slow path, which ends the counting.
[[gnu::always_inline]] inline bool BlockChecks::counts_in_shared(Offset offset, abi::atomic_form form, Pc pc) {
  if (pc != shared_counting_.pc || form != shared_counting_.form || ((offset - slot_) & ~(kSlotSize - kWordSize)) != 0)
    return false;
  if (!enabled_) return true;
  if ((*plane_entry(Plane::strong_writes, word_cell(offset)) & ~kThreadMask) != shared_counting_.record) return false;
  control_at(offset).store(control_at(offset).load(std::memory_order_relaxed) + kVersionStep,
                           std::memory_order_relaxed);
  last_strong_read_.offset = offset;
  last_strong_read_.thread = order_.running_thread();
  last_strong_read_.site = 0;
  return true;
}

inline void BlockChecks::start_counting(const AtomicOperation& operation, Pc pc) {
  if (operation.op() != abi::operation::add || operation.type() >= abi::number::floating) return;
  if (enabled_ && (shared_counting_.is_over || order_.has_synchronized())) return;
  shared_counting_ = {pc, operation.form(), with_site(order_.phase_stamp()[Space::shared], last_strong_read_.site)};
}

[[gnu::always_inline]] inline bool BlockChecks::is_hot(Offset offset, const AtomicOperation& operation, Pc pc) {
  constexpr std::int32_t kHotStreak = 16;
  if (hot_word_.pc != 0) return operation.operand() != 0 && joins_postponed(offset, operation.form(), pc);
  if (offset != hot_word_.offset) {
    hot_word_ = {offset};
    return false;
  }
  hot_word_.streak = std::min(hot_word_.streak + 1, kHotStreak);
  return hot_word_.streak == kHotStreak && block_->launch->plan().workers > 1 && operation.operand() != 0 &&
         only_counts<Space::global>(Access(Strength::atomic, operation.form())) && updates_order_nothing();
}

template <Space S, Company With, class Word>
[[gnu::always_inline]] inline std::optional<Word> BlockChecks::quick_update(Offset offset,
                                                                            const AtomicOperation& operation, Pc pc) {
  const Access access(Strength::atomic, operation.form());
  if (!only_counts<S>(access) || !updates_order_nothing() || (S == Space::shared && offset - slot_ >= kSlotSize)) {
    return std::nullopt;
  }
  const SiteId site = sites.intern(pc, access);
  const auto record_word = [&](Offset word) __attribute__((always_inline)) {
    const WordState state = state_at(word);
    if ((state & (kRagged | kStrong)) != (kWhole | kStrong)) return false;
    const auto strong_writes = record_at(Plane::strong_writes, word_cell(word));
    const Record found = strong_writes.load(std::memory_order_relaxed);
    if (order_.is_stale(S, found)) {
      if (!is_initialized(word, order_.first_record(S))) return false;
      strong_writes.store(with_site(order_.stamp(S), site),
                          With == Company::none ? std::memory_order_relaxed : std::memory_order_seq_cst);
    } else if (site_of(found) != site || !stands_for_running_thread(S, found)) {
      return false;
    }
    return only_updates_conflict<S>(word);
  };

  const WordLock held(With == Company::others ? offset : 0, sizeof(Word));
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
