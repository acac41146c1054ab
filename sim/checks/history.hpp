// The little that is kept about every block that has run, by serial.
#pragma once

#include <atomic>

#include "sim/checks/record.hpp"

namespace warpcheck::sim {

class History {
 public:
  /// Throws std::system_error.
  void reserve();

  /// A new serial for the times of `block` from `start` on; 0 if there is none left.
  Serial add_lap(Serial block, Time start);

  /// Decodes a record of global memory.
  [[nodiscard, gnu::always_inline]] Epoch epoch_of(Record record) const {
    const Lap lap = laps_[serial_of(record)];
    return {lap.block == 0 ? serial_of(record) : lap.block, lap.start + time_in_lap(record), thread_of(record)};
  }

  /// `released_until` is the time below which some release may cover the block's accesses.
  void update(Serial block, Time released_until, bool finished) {
    fates_[block].store(released_until << 1U | (finished ? 1U : 0U), std::memory_order_release);
  }
  [[nodiscard]] bool has_finished(Serial block) const { return (fate(block) & 1U) != 0; }
  [[nodiscard]] bool may_be_released(const Epoch& epoch) const { return epoch.time < fate(epoch.block) >> 1U; }
  /// Nothing in the access's own launch will ever be ordered after it.
  [[nodiscard]] bool is_dead_end(const Epoch& epoch) const {
    const std::uint32_t known = fate(epoch.block);
    return (known & 1U) != 0 && epoch.time >= known >> 1U;
  }

  /// Where thousands of blocks release through one word, a clock names each one's first offer only by its turn.
  struct FirstOffer {
    Turn turn;
    Time phase_start;  ///< it covers the block's events below this time
    Time until;        ///< and the thread's below this one
    ThreadIndex thread;
  };
  void set_first_offer(Serial block, const FirstOffer& offer);
  [[nodiscard]] bool is_known_by_turn(const Clock& clock, const Epoch& event) const;

 private:
  struct Lap {
    Serial block;
    Time start;
  };
  [[nodiscard]] std::uint32_t fate(Serial block) const { return fates_[block].load(std::memory_order_acquire); }

  Lap* laps_ = nullptr;
  std::atomic<std::uint32_t>* fates_ = nullptr;
  FirstOffer* first_offers_ = nullptr;
  std::atomic<bool> has_turns_{false};
};

extern WARPCHECK_API constinit History history;

}  // namespace warpcheck::sim
