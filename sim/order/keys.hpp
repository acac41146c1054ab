// Names for who did something and when, and their keys in a clock.
#pragma once

#include "sim/order/clock.hpp"

namespace warpcheck::sim {

/// Numbers every block that the program ever runs. A task's blocks are consecutive, and later tasks come higher.
using Serial = std::uint32_t;
using Time = Clock::Time;
using ThreadIndex = std::uint16_t;
using StreamId = std::uint32_t;

inline constexpr Serial kSerialLimit = Serial{1} << 30U;

/// A stretch of one thread's work with no synchronization inside it.
struct Epoch {
  Serial block;
  Time time;
  ThreadIndex thread;
};

/// One of the offers in a busy release sequence. Whoever knows of it knows of the earlier ones too.
struct Turn {
  std::uint32_t sequence;  ///< from 1
  Time number;
};

constexpr Clock::Key thread_key(Serial block, unsigned thread) { return Clock::Key{block} << 11U | thread; }
constexpr Clock::Key warp_key(Serial block, unsigned warp) { return thread_key(block, 1024 + warp); }
constexpr Clock::Key block_key(Serial block) { return thread_key(block, 2047); }
constexpr Clock::Key sequence_key(std::uint32_t sequence) { return Clock::Key{1} << 61U | sequence; }
constexpr Clock::Key stream_key(StreamId stream) { return Clock::Key{1} << 62U | stream; }

inline bool covers(const Clock& clock, const Epoch& epoch, unsigned warp_size) {
  const auto is_enough = [&](Clock::Key key, Time time) {
    return epoch.time < time && (key == thread_key(epoch.block, epoch.thread) || key == block_key(epoch.block));
  };
  return !clock.empty() &&
         (clock.newly_has(is_enough) || epoch.time < clock.at(thread_key(epoch.block, epoch.thread)) ||
          epoch.time < clock.at(block_key(epoch.block)) ||
          epoch.time < clock.at(warp_key(epoch.block, epoch.thread / warp_size)));
}

}  // namespace warpcheck::sim
