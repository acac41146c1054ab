#include "sim/engine/block.hpp"

namespace warpcheck::sim {

void Block::reset(abi::index3 new_shape, unsigned new_warp_size, bool may_sweep) {
  forget_watches();
  may_sprint = !is_instrumented;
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
  const std::span passed = std::span(threads).first(running.index);
  const auto done = static_cast<unsigned>(passed.size() - postponed.size());
  if (goal != Sweep::kExit) {
    for (Thread& thread : passed) {
      if (thread.state == ThreadState::postponed) continue;
      thread.state = ThreadState::at_barrier;
      thread.waits_at = barrier_pc = goal;
      if (first_at_barrier == nullptr) first_at_barrier = &thread;
    }
    at_barrier = done;
    return;
  }
  // Which threads are postponed often depends on data, so a branch on that would be mispredicted.
  for (Thread& thread : passed) thread.state = ThreadState::exited;
  for (Warp& warp : std::span(warps.data(), running.warp)) warp.live = 0;
  warps[running.warp].live &= ~abi::lane_mask{0} << running.lane;
  for (const ThreadIndex index : postponed) {
    Thread& thread = threads[index];
    thread.state = ThreadState::postponed;
    warps[thread.warp].live |= abi::lane_mask{1} << thread.lane;
  }
  live -= done;
}

}  // namespace warpcheck::sim
