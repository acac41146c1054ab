#include "sim/checks/history.hpp"

#include "sim/order/task.hpp"
#include "sim/platform/virtual_memory.hpp"

namespace warpcheck::sim {

constinit History history;

void History::reserve() {
  laps_ = reinterpret_cast<Lap*>(reserve_pages(kSerialLimit * sizeof(Lap)));
  fates_ = reinterpret_cast<std::atomic<std::uint32_t>*>(reserve_pages(kSerialLimit * sizeof(std::uint32_t)));
}

Serial History::add_lap(Serial block, Time start) {
  const Serial serial = live_tasks().take_serial();
  if (serial != 0) laps_[serial] = {block, start};
  return serial;
}

}  // namespace warpcheck::sim
