// The events that the engine announces. Memory accesses reach the checks from the hooks directly.
#pragma once

#include "sim/engine/block.hpp"

namespace warpcheck::sim {

/// Watches one resident block. All calls come from the one worker that runs the block.
class BlockObserver {
 public:
  BlockObserver() = default;
  BlockObserver(const BlockObserver&) = delete;
  BlockObserver& operator=(const BlockObserver&) = delete;
  virtual ~BlockObserver() = default;

  /// The thread starts or resumes, other than by `Block::routine_entry`.
  virtual void thread_entered(Thread& thread) = 0;
  /// The running thread pauses somewhere other than at a block barrier.
  virtual void thread_interrupted() = 0;
  /// The access for which the observer set `Running::landing` has been made.
  virtual void access_landed() = 0;
  /// No thread is left to run before those that wait in `Worker::postpone`. Gives each its `result`.
  virtual void perform_postponed() = 0;
  virtual void barrier_passed() = 0;
  virtual void warp_synchronized(unsigned warp, abi::lane_mask lanes) = 0;
  /// Every thread has exited, or the launch was abandoned.
  virtual void block_ended() = 0;

  /// Only from `Launch::show_deadlock`.
  virtual void thread_is_stuck() = 0;
  virtual void barriers_differ(const Thread& first, const Thread& second) = 0;
  virtual void mask_omits_caller(const Thread& caller, abi::lane_mask mask) = 0;
  /// `absent` is named by the caller's mask but waits elsewhere, or with another mask.
  virtual void lane_never_arrives(const Thread& caller, const Thread& absent) = 0;
  /// The value that a shuffle gets from a lane that takes no part in it.
  virtual std::uint64_t absent_lane_value(const Thread& caller) = 0;
};

class LaunchObserver {
 public:
  LaunchObserver() = default;
  LaunchObserver(const LaunchObserver&) = delete;
  LaunchObserver& operator=(const LaunchObserver&) = delete;
  virtual ~LaunchObserver() = default;

  /// May be called from several workers at once.
  virtual BlockObserver& block_started(Block& block) = 0;
};

}  // namespace warpcheck::sim
