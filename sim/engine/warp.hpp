// Shuffles, votes and the other calls that the lanes of a warp make together.
#pragma once

#include "sim/engine/block.hpp"

namespace warpcheck::sim {

/// If all the lanes that the thread's call names wait in the same call, computes their results and makes them ready.
void complete_warp_call(Block& block, const Thread& thread);
/// Completes the calls that waited only for lanes that have now exited.
void complete_warp_calls(Block& block, unsigned warp);
/// Nothing in the block can run: reports one call that waits in vain, and completes it with the lanes that came.
void break_up_stuck_warp_call(Block& block);
/// Gives each thread in `__activemask` the lanes of its warp that stand at the same call.
void release_gathered_lanes(Block& block);

/// Under lock step: in the first warp that has no lane under way, sets off the lanes that are furthest behind.
/// A waiting lane's `WarpCall` holds its depth of stack as `value`, and in `argument` whether its next access orders.
void release_lanes_in_step(Block& block);

}  // namespace warpcheck::sim
