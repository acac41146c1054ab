#include "sim/engine/warp.hpp"

#include <algorithm>
#include <functional>

#include "sim/engine/observer.hpp"

namespace warpcheck::sim {
namespace {

using abi::lane_mask;
using abi::warp_operation;

constexpr lane_mask bit_of(unsigned lane) { return lane_mask{1} << lane; }

class WarpView {
 public:
  WarpView(Block& block, unsigned index) : block_(&block), index_(index), first_(index * block.warp_size) {}

  [[nodiscard]] Warp& state() const { return block_->warps[index_]; }
  [[nodiscard]] Thread& thread(unsigned lane) const { return block_->threads[first_ + lane]; }
  [[nodiscard]] WarpCall& call(unsigned lane) const { return block_->warp_calls[first_ + lane]; }

  template <class Predicate>
  [[nodiscard]] lane_mask lanes_where(lane_mask among, Predicate predicate) const {
    lane_mask found = 0;
    for_each_lane(among, [&](unsigned lane) { found |= predicate(lane) ? bit_of(lane) : 0; });
    return found;
  }

  /// The lanes that wait in the same call as this one. From sm_70 on, it need not be the same instruction.
  [[nodiscard]] lane_mask partners_of(unsigned lane) const {
    const WarpCall& mine = call(lane);
    return lanes_where(mine.mask & state().in_call,
                       [&](unsigned other) { return call(other).mask == mine.mask && call(other).op == mine.op; });
  }

  void try_complete(unsigned lane) const {
    const lane_mask needed = call(lane).mask & state().live;
    if ((needed & ~state().in_call) == 0 && partners_of(lane) == needed) complete(needed);
  }

  void complete(lane_mask lanes) const {
    const WarpCall& leader = call(static_cast<unsigned>(std::countr_zero(lanes)));
    if (leader.op == warp_operation::sync) {
      // Lanes that have exited count as having arrived.
      block_->observer->warp_synchronized(index_, lanes | (leader.mask & state().all & ~state().live));
    } else if (leader.op <= warp_operation::shuffle_xor) {
      for_each_lane(lanes, [&](unsigned lane) { shuffle(lane, lanes); });
    } else if (leader.op == warp_operation::match_any) {
      for_each_lane(lanes, [&](unsigned lane) { thread(lane).result = equal_to(call(lane).value, lanes); });
    } else {
      const std::uint64_t result = combine(leader, lanes);
      for_each_lane(lanes, [&](unsigned lane) { thread(lane).result = result; });
    }
    state().in_call &= ~lanes;
    wake(lanes);
  }

  /// The warp goes to the front of the queue: running it to its end keeps few fibers alive.
  void wake(lane_mask lanes) const {
    while (lanes != 0) {
      const auto lane = static_cast<unsigned>(std::bit_width(lanes) - 1);
      lanes ^= bit_of(lane);
      thread(lane).state = ThreadState::ready;
      block_->ready.push_front(thread(lane));
    }
  }

 private:
  [[nodiscard]] lane_mask equal_to(std::uint64_t value, lane_mask among) const {
    return lanes_where(among, [&](unsigned lane) { return call(lane).value == value; });
  }

  // As PTX's shfl.sync defines it.
  void shuffle(unsigned lane, lane_mask lanes) const {
    const WarpCall& mine = call(lane);
    const unsigned last_lane = block_->warp_size - 1;
    const unsigned segment = (block_->warp_size - mine.width) & last_lane;
    const unsigned argument = mine.argument & last_lane;
    const unsigned lowest = lane & segment;
    const unsigned highest = lowest | (last_lane & ~segment);
    unsigned source = lowest | (argument & ~segment);
    if (mine.op == warp_operation::shuffle_up) source = lane >= lowest + argument ? lane - argument : lane;
    if (mine.op == warp_operation::shuffle_down) source = lane + argument;
    if (mine.op == warp_operation::shuffle_xor) source = lane ^ argument;
    if (source > highest) source = lane;
    if ((lanes & bit_of(source)) != 0) {
      thread(lane).result = call(source).value;
    } else {
      thread(lane).result = mine.omits_caller ? 0 : block_->observer->absent_lane_value(thread(lane));
    }
  }

  [[nodiscard]] std::uint64_t combine(const WarpCall& leader, lane_mask lanes) const {
    const auto yes = [&] { return lanes & ~equal_to(0, lanes); };
    const auto fold = [&]<class T>(T start, auto step) {
      for_each_lane(lanes, [&](unsigned lane) { start = step(start, static_cast<T>(call(lane).value)); });
      return static_cast<std::uint32_t>(start);
    };
    switch (leader.op) {
      case warp_operation::ballot: return yes();
      case warp_operation::all: return yes() == lanes ? 1 : 0;
      case warp_operation::any: return yes() != 0 ? 1 : 0;
      case warp_operation::uniform: return yes() == 0 || yes() == lanes ? 1 : 0;
      case warp_operation::match_all: return equal_to(leader.value, lanes) == lanes ? leader.mask : 0;
      case warp_operation::add: return fold(0U, std::plus<>());
      case warp_operation::min_signed: return fold(INT32_MAX, std::ranges::min);
      case warp_operation::max_signed: return fold(INT32_MIN, std::ranges::max);
      case warp_operation::min_unsigned: return fold(UINT32_MAX, std::ranges::min);
      case warp_operation::max_unsigned: return fold(0U, std::ranges::max);
      case warp_operation::bit_and: return fold(UINT32_MAX, std::bit_and<>());
      case warp_operation::bit_or: return fold(0U, std::bit_or<>());
      default: return fold(0U, std::bit_xor<>());
    }
  }

  Block* block_;
  unsigned index_;
  unsigned first_;
};

}  // namespace

void complete_warp_call(Block& block, const Thread& thread) {
  WarpView(block, block.warp_of(thread.index)).try_complete(block.lane_of(thread.index));
}

void complete_warp_calls(Block& block, unsigned warp) {
  const WarpView view(block, warp);
  for_each_lane(view.state().in_call, [&](unsigned lane) {
    if ((view.state().in_call & bit_of(lane)) != 0) view.try_complete(lane);
  });
}

void break_up_stuck_warp_call(Block& block) {
  const auto stuck = std::ranges::find(block.threads, ThreadState::in_warp_call, &Thread::state);
  const WarpView warp(block, block.warp_of(stuck->index));
  const unsigned lane = block.lane_of(stuck->index);
  const lane_mask present = warp.partners_of(lane);
  const lane_mask absent = warp.call(lane).mask & warp.state().live & ~present;
  block.observer->lane_never_arrives(*stuck, warp.thread(static_cast<unsigned>(std::countr_zero(absent))));
  warp.complete(present);
}

void release_gathered_lanes(Block& block) {
  for (auto index = static_cast<unsigned>(block.warps.size()); index-- > 0;) {
    const WarpView warp(block, index);
    const lane_mask gathered = warp.lanes_where(
        warp.state().live, [&](unsigned lane) { return warp.thread(lane).state == ThreadState::gathering; });
    for_each_lane(gathered, [&](unsigned lane) {
      warp.thread(lane).result = warp.lanes_where(
          gathered, [&](unsigned other) { return warp.thread(other).waits_at == warp.thread(lane).waits_at; });
    });
    warp.wake(gathered);
  }
  block.gathering = 0;
}

void release_lanes_in_step(Block& block) {
  for (unsigned index = 0; index < block.warps.size() && block.ready.empty(); ++index) {
    const WarpView warp(block, index);
    const auto in_state = [&](ThreadState state) {
      return warp.lanes_where(warp.state().live, [&](unsigned lane) { return warp.thread(lane).state == state; });
    };
    const lane_mask waiting = in_state(ThreadState::in_step);
    if (waiting == 0 || in_state(ThreadState::polling) != 0) continue;
    // A lane deeper in calls, or at a lower address, has further to go before the branches join.
    const auto place_of = [&](unsigned lane) { return std::pair(-warp.call(lane).value, warp.thread(lane).waits_at); };
    auto last = static_cast<unsigned>(std::countr_zero(waiting));
    for_each_lane(waiting, [&](unsigned lane) { last = place_of(lane) < place_of(last) ? lane : last; });
    const lane_mask together =
        warp.lanes_where(waiting, [&](unsigned lane) { return place_of(lane) == place_of(last); });
    if (warp.call(last).argument != 0) block.observer->warp_synchronized(index, together);
    block.in_step -= static_cast<unsigned>(std::popcount(together));
    warp.wake(together);
  }
}

}  // namespace warpcheck::sim
