#include "sim/engine/block.hpp"

namespace warpcheck::sim {

void Block::reset(abi::index3 new_shape, unsigned new_warp_size) {
  live = static_cast<unsigned>(volume(new_shape));
  if (shape.x != new_shape.x || shape.y != new_shape.y || shape.z != new_shape.z || warp_size != new_warp_size) {
    shape = new_shape;
    warp_size = new_warp_size;
    threads.resize(live);
    watches.resize(live);
    warp_calls.resize(live);
    warps.assign((live + warp_size - 1) / warp_size, {});
    for (unsigned rank = 0; rank < live; ++rank) {
      const auto index = static_cast<ThreadIndex>(rank);
      threads[index] = {.block = this,
                        .position = position_in(shape, index),
                        .index = index,
                        .warp = static_cast<std::uint8_t>(warp_of(index)),
                        .lane = static_cast<std::uint8_t>(lane_of(index))};
      warps[warp_of(index)].all |= abi::lane_mask{1} << lane_of(index);
    }
  }
  at_barrier = gathering = in_step = yes_votes = postponed = 0;
  barrier_pc = 0;
  first_at_barrier = nullptr;
  shared_addresses = {};
  polling.clear();
  ready.refill(threads, [](Thread& thread) {
    thread.state = ThreadState::ready;
    thread.watched = false;
    return true;
  });
  for (Warp& warp : warps) warp = {warp.all, warp.all, 0};
}

}  // namespace warpcheck::sim
