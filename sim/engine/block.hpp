#pragma once

#include <warpcheck/detail/abi.hpp>

#include <boost/container/static_vector.hpp>

#include <array>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "models/device_profile.hpp"
#include "sim/engine/fiber.hpp"
#include "sim/engine/running.hpp"
#include "sim/engine/spin_watch.hpp"
#include "sim/memory/arena.hpp"
#include "sim/order/keys.hpp"
#include "sim/platform/call_stack.hpp"
#include "sim/platform/spin.hpp"

namespace warpcheck::sim {

class BlockObserver;
class Launch;
class Worker;
struct Block;

enum class ThreadState : std::uint8_t {
  ready,
  polling,
  in_warp_call,
  gathering,
  in_step,
  postponed,
  at_barrier,
  exited
};

struct alignas(kCacheLine / 2) Thread {
  Block* block = nullptr;
  Fiber fiber;  ///< none until it starts
  union {
    Pc waits_at = 0;
    std::uint64_t operand;  ///< of its update, while it is postponed
  };
  std::uint64_t result = 0;  ///< of the barrier or the warp function in which it waits
  abi::index3 position{};
  ThreadIndex index = 0;
  std::uint8_t warp = 0, lane = 0;
  ThreadState state = ThreadState::ready;
  bool watched = false;  ///< its `Watches` are in use
};

/// What the scheduler has noticed about a thread that may be waiting for another.
struct Watches {
  SpinWatch polls;
  SpinWatch plain_samples;
  SpinWatch machine_states;
  std::uint32_t ticks = 0;
  bool provably_stuck = false;
};

struct WarpCall {
  abi::lane_mask mask;
  std::uint64_t value;

  unsigned argument;
  unsigned width;
  abi::warp_operation op;
  bool omits_caller;
};

inline constexpr unsigned kMaxWarps = 32;

struct Warp {
  abi::lane_mask all = 0;
  abi::lane_mask live = 0;
  abi::lane_mask in_call = 0;
};

using ThreadList = boost::container::static_vector<
    ThreadIndex, models::kMaxThreadsPerBlock,
    boost::container::static_vector_options_t<boost::container::throw_on_overflow<false>>>;

/// The ready threads of a block, in the order in which they will run.
class ReadyQueue {
 public:
  [[nodiscard]] unsigned size() const { return tail_ - head_; }
  [[nodiscard]] bool empty() const { return head_ == tail_; }

  void clear() { head_ = tail_ = 0; }
  void append(std::span<Thread> threads) {
    unsigned tail = tail_;
    for (Thread& thread : threads) at(tail++) = &thread;
    tail_ = tail;
  }
  void push_back(Thread& thread) { at(tail_++) = &thread; }
  void push_front(Thread& thread) { at(--head_) = &thread; }

  Thread* pop_front() {
    if (size() > 1) prefetch_context(at(head_ + 1)->fiber.context);
    return at(head_++);
  }
  Thread* take(unsigned position) {
    std::swap(at(head_ + position), at(tail_ - 1));
    return at(--tail_);
  }

 private:
  Thread*& at(unsigned position) { return ring_[position % ring_.size()]; }

  unsigned head_ = 0;
  unsigned tail_ = 0;
  std::array<Thread*, models::kMaxThreadsPerBlock> ring_{};
};

/// A resident block. The object, with its slot of shared memory, is reused for block after block.
struct alignas(kCacheLine) Block {
  Launch* launch = nullptr;
  Worker* worker = nullptr;
  BlockObserver* observer = nullptr;
  std::uint64_t number = 0;  ///< counts the blocks that the launch runs
  abi::index3 position{};
  Offset slot = 0;

  /// The observer sets this while it needs no more than the index of an entering thread, from `lowest` on.
  struct {
    ThreadIndex lowest = models::kMaxThreadsPerBlock;
    PerSpace<std::uint64_t> stamp{};
  } routine_entry;
  /// Mostly a block's threads run in order, all to one barrier or all to their end. While they do, the running thread
  /// says where each is, and neither their states nor the counts and the queue below are kept up. Those that are
  /// postponed on the way have that state, and the sweep ends short of its goal.
  struct Sweep {
    static constexpr Pc kExit = 1;
    bool is_on = false;
    Pc goal = 0;  ///< where the first to get anywhere went
  } sweep;
  bool is_instrumented = true;
  bool may_sprint = false;
  bool observer_lags = false;  ///< a sprint has gone on from the block that the observer knows
  unsigned live = 0;
  unsigned at_barrier = 0;
  unsigned gathering = 0;
  unsigned in_step = 0;
  unsigned yes_votes = 0;
  unsigned yes_votes_at_release = 0;

  Pc barrier_pc = 0;  ///< at which the first thread waits
  Thread* first_at_barrier = nullptr;

  unsigned warp_size = 0;

  abi::index3 shape{};
  std::vector<Thread> threads;
  std::vector<Watches> watches;
  std::vector<WarpCall> warp_calls;
  boost::container::static_vector<Warp, kMaxWarps> warps;
  ThreadList polling;
  ThreadList postponed;
  std::vector<ThreadIndex> watched;
  std::array<std::pair<const abi::shared_variable*, void*>, 16> shared_addresses{};
  ReadyQueue ready;

  /// Makes every thread ready to start.
  void reset(abi::index3 new_shape, unsigned new_warp_size, bool may_sweep);
  /// Every thread must be ready, and none in the queue.
  void start_sweep() {
    sweep = {.is_on = true};
    warpcheck_running.sweep_goal = 0;
    ready.push_back(threads.front());
  }
  /// Whether the running thread, by reaching `goal`, keeps to a sweep. If not, there is none from now on.
  bool sweeps_to(const Thread& running, Pc goal) {
    if (!sweep.is_on) return false;
    if (sweep.goal == 0) sweep.goal = goal;
    if (!is_same_goal(sweep.goal, goal) || (&running == &threads.back() && !postponed.empty())) end_sweep(running);
    return sweep.is_on;
  }
  /// The optimizer makes copies of a barrier in a kernel that is built without checks.
  [[nodiscard]] bool is_same_goal(Pc one, Pc other) const {
    return one == other || (!is_instrumented && one > Sweep::kExit && other > Sweep::kExit);
  }
  void end_sweep(const Thread& running) {
    if (sweep.is_on) catch_up_with_sweep(running);
  }
  /// Makes the threads ready, and empties the list.
  void wake(ThreadList& waiting) {
    for (const ThreadIndex index : waiting) {
      threads[index].state = ThreadState::ready;
      ready.push_back(threads[index]);
    }
    waiting.clear();
  }
  void postpone(Thread& thread) {
    thread.state = ThreadState::postponed;
    postponed.push_back(thread.index);
  }
  void end_routine() {
    routine_entry = {};
    warpcheck_running.sweep_goal = 0;
  }
  /// Whether the thread has exited or waits at a barrier.
  [[nodiscard]] bool is_done_with_phase(ThreadIndex thread, ThreadIndex running) const {
    if (!sweep.is_on) return threads[thread].state >= ThreadState::at_barrier;
    return (thread < running || live == 0) && threads[thread].state != ThreadState::postponed;
  }

  [[nodiscard]] unsigned warp_of(ThreadIndex thread) const { return thread >> std::countr_zero(warp_size); }
  [[nodiscard]] unsigned lane_of(ThreadIndex thread) const { return thread & (warp_size - 1); }
  auto& recent_shared(const abi::shared_variable* variable) {
    return shared_addresses[reinterpret_cast<std::uintptr_t>(variable) / sizeof *variable % shared_addresses.size()];
  }
  void forget_watches() {
    for (const ThreadIndex index : watched) threads[index].watched = false;
    watched.clear();
  }
  Watches& watches_of(Thread& thread) {
    if (!std::exchange(thread.watched, true)) {
      // GCC would build `{}` on the stack, with a slow string instruction.
      static constexpr Watches kFresh;
      watches[thread.index] = kFresh;
      watched.push_back(thread.index);
    }
    return watches[thread.index];
  }

 private:
  void catch_up_with_sweep(const Thread& running);
};

constexpr std::uint64_t volume(abi::index3 shape) { return std::uint64_t{shape.x} * shape.y * shape.z; }

constexpr abi::index3 position_in(abi::index3 shape, std::uint64_t linear) {
  return {static_cast<unsigned>(linear % shape.x), static_cast<unsigned>(linear / shape.x % shape.y),
          static_cast<unsigned>(linear / shape.x / shape.y)};
}

constexpr std::uint64_t rank_in(abi::index3 shape, abi::index3 position) {
  return (std::uint64_t{position.z} * shape.y + position.y) * shape.x + position.x;
}

/// Where in the grid a block lies, if `blocks` of them run: these are taken from the grid's two ends.
constexpr abi::index3 block_position(abi::index3 grid, std::uint64_t blocks, std::uint64_t number) {
  return position_in(grid, number < (blocks + 1) / 2 ? number : volume(grid) - blocks + number);
}

/// Calls `visit` with each lane of the mask, lowest first.
template <class Visit>
void for_each_lane(abi::lane_mask mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<unsigned>(std::countr_zero(mask)));
}

}  // namespace warpcheck::sim
