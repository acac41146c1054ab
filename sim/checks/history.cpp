#include "sim/checks/history.hpp"

#include "sim/order/task.hpp"
#include "sim/platform/virtual_memory.hpp"

namespace warpcheck::sim {

constinit History history;

void History::reserve() {
  laps_ = reinterpret_cast<Lap*>(reserve_pages(kSerialLimit * sizeof(Lap)));
  fates_ = reinterpret_cast<std::atomic<std::uint32_t>*>(reserve_pages(kSerialLimit * sizeof(std::uint32_t)));
  first_offers_ = reinterpret_cast<FirstOffer*>(reserve_pages(kSerialLimit * sizeof(FirstOffer)));
}

void History::set_first_offer(Serial block, const FirstOffer& offer) {
  if (!has_turns_.load(std::memory_order_relaxed)) has_turns_ = true;
  FirstOffer& entry = first_offers_[block];
  entry.turn.number = offer.turn.number;
  entry.phase_start = offer.phase_start;
  entry.until = offer.until;
  entry.thread = offer.thread;
  std::atomic_ref(entry.turn.sequence).store(offer.turn.sequence, std::memory_order_release);
}

bool History::is_known_by_turn(const Clock& clock, const Epoch& event) const {
  if (!has_turns_.load(std::memory_order_relaxed)) return false;
  FirstOffer& offer = first_offers_[event.block];
  const std::uint32_t sequence = std::atomic_ref(offer.turn.sequence).load(std::memory_order_acquire);
  if (sequence == 0 || event.time >= (event.thread == offer.thread ? offer.until : offer.phase_start)) return false;
  const auto is_enough = [&](Clock::Key key, Time turn) {
    return key == sequence_key(sequence) && turn >= offer.turn.number;
  };
  return clock.newly_has(is_enough) || clock.at(sequence_key(sequence)) >= offer.turn.number;
}

Serial History::add_lap(Serial block, Time start) {
  const Serial serial = live_tasks().take_serial();
  if (serial != 0) laps_[serial] = {block, start};
  return serial;
}

}  // namespace warpcheck::sim
