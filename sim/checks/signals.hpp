#pragma once

#include <array>
#include <atomic>

#include "sim/memory/arena.hpp"
#include "sim/order/site.hpp"

namespace warpcheck::sim {

/// The last two lines that wrote a flag, a lock or a counter without releasing. Only advice uses this, so it may
/// forget.
class Signals {
 public:
  void note(Offset offset, SiteId write) {
    std::atomic<std::uint64_t>& entry = entries_[slot_of(offset)];
    const std::uint64_t known = entry.load(std::memory_order_relaxed);
    const bool is_same_word = known >> 32U == tag_of(offset);
    if (is_same_word && (last(known) == write || previous(known) == write)) return;
    entry.store(tag_of(offset) << 32U | (is_same_word ? std::uint64_t{last(known)} << 16U : 0) | write,
                std::memory_order_relaxed);
  }

  /// The write that a read was most likely meant to see; 0 if none is known.
  [[nodiscard]] SiteId seen_by(Offset offset, SiteId read) const {
    const std::uint64_t known = entries_[slot_of(offset)].load(std::memory_order_relaxed);
    if (known >> 32U != tag_of(offset)) return 0;
    return last(known) == read && previous(known) != 0 ? previous(known) : last(known);
  }

 private:
  static constexpr std::size_t kSlots = 1U << 14U;
  static std::uint64_t tag_of(Offset offset) { return static_cast<std::uint32_t>(offset / 4); }
  static std::size_t slot_of(Offset offset) { return (offset / 4 + (offset >> 16U) * 4099) % kSlots; }
  static SiteId last(std::uint64_t entry) { return static_cast<SiteId>(entry); }
  static SiteId previous(std::uint64_t entry) { return static_cast<SiteId>(entry >> 16U); }

  std::array<std::atomic<std::uint64_t>, kSlots> entries_{};
};

inline constinit Signals signals;

}  // namespace warpcheck::sim
