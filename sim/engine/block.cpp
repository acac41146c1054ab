#include "sim/engine/block.hpp"

namespace warpcheck::sim {

void Block::reset(abi::index3 new_shape, unsigned new_warp_size, bool may_sweep) {
  for (const ThreadIndex index : watched) threads[index].watched = false;
  watched.clear();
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
  at_barrier = gathering = in_step = yes_votes = 0;
  postponed.clear();
  barrier_pc = 0;
  first_at_barrier = nullptr;
  shared_addresses = {};
  polling.clear();
  if (!std::exchange(sweep, {}).is_on) {
    for (Thread& thread : threads) thread.state = ThreadState::ready;
  }
  for (Warp& warp : warps) warp = {warp.all, warp.all, 0};
  ready.clear();
  may_sweep ? start_sweep() : ready.append(threads);
}

void Block::catch_up_with_sweep(const Thread& running) {
  const Pc goal = std::exchange(sweep, {}).goal;
  warpcheck_running.sweep_goal = 0;
  ready.append(std::span(threads).subspan(running.index + 1));
  const std::span done = std::span(threads).first(running.index);
  if (goal == Sweep::kExit) {
    for (Thread& thread : done) {
      thread.state = ThreadState::exited;
      warps[thread.warp].live &= ~(abi::lane_mask{1} << thread.lane);
    }
    live -= running.index;
  } else if (!done.empty()) {
    for (Thread& thread : done) {
      thread.state = ThreadState::at_barrier;
      thread.waits_at = goal;
    }
    at_barrier = running.index;
    barrier_pc = goal;
    first_at_barrier = &done.front();
  }
}

}  // namespace warpcheck::sim
