#pragma once

#include <warpcheck/detail/backend.hpp>

#include <cstdint>

namespace warpcheck {

using index3 = abi::index3;
using lane_mask = abi::lane_mask;
inline constexpr lane_mask all_lanes = ~lane_mask{0};

/// What a kernel lambda is given: where it runs, and how it works with its block and its warp.
// NOLINTBEGIN(readability-convert-member-functions-to-static): only a kernel has a `thread`
class thread {
 public:
  WARPCHECK_PRIMITIVE index3 index() const { return detail::thread_index(); }
  WARPCHECK_PRIMITIVE index3 block_index() const { return detail::block_index(); }
  WARPCHECK_PRIMITIVE index3 block_shape() const { return detail::block_shape(); }
  WARPCHECK_PRIMITIVE index3 grid_shape() const { return detail::grid_shape(); }

  WARPCHECK_PRIMITIVE std::uint64_t global_x() const {
    return std::uint64_t{block_index().x} * block_shape().x + index().x;
  }
  WARPCHECK_PRIMITIVE unsigned global_y() const { return block_index().y * block_shape().y + index().y; }
  WARPCHECK_PRIMITIVE unsigned global_z() const { return block_index().z * block_shape().z + index().z; }
  /// The thread's number within its block, with x counting fastest.
  WARPCHECK_PRIMITIVE unsigned rank() const {
    return (index().z * block_shape().y + index().y) * block_shape().x + index().x;
  }
  WARPCHECK_PRIMITIVE unsigned warp_size() const { return detail::warp_size(); }
  WARPCHECK_PRIMITIVE unsigned warp() const { return rank() / warp_size(); }
  WARPCHECK_PRIMITIVE unsigned lane() const { return rank() % warp_size(); }

  /// The memory whose size was given to `launch`. For variables of a fixed size there is WARPCHECK_SHARED.
  template <class T>
  WARPCHECK_PRIMITIVE T* dynamic_shared() const {
    return static_cast<T*>(detail::dynamic_shared());
  }

  WARPCHECK_PRIMITIVE void sync_block() const { detail::block_barrier(); }
  /// A block barrier that also counts the threads that vote yes.
  WARPCHECK_PRIMITIVE unsigned sync_block_count(bool vote) const { return detail::block_barrier_count(vote); }
  WARPCHECK_PRIMITIVE void sync_warp(lane_mask lanes = all_lanes) const { detail::warp_barrier(lanes); }

  // Shuffles and votes pass values, and order no memory.
#define WARPCHECK_SHUFFLE(name, argument)                                                     \
  template <class T>                                                                          \
  WARPCHECK_PRIMITIVE T name(T value, unsigned argument, lane_mask lanes = all_lanes) const { \
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "a shuffle passes one number");  \
    return detail::shuffle(abi::warp_operation::name, lanes, value, argument, warp_size());   \
  }
  WARPCHECK_SHUFFLE(shuffle, source_lane)
  WARPCHECK_SHUFFLE(shuffle_up, distance)
  WARPCHECK_SHUFFLE(shuffle_down, distance)
  WARPCHECK_SHUFFLE(shuffle_xor, flipped_bits)
#undef WARPCHECK_SHUFFLE

  WARPCHECK_PRIMITIVE lane_mask ballot(bool vote, lane_mask lanes = all_lanes) const {
    return detail::ballot(lanes, vote);
  }
  WARPCHECK_PRIMITIVE bool any(bool vote, lane_mask lanes = all_lanes) const { return ballot(vote, lanes) != 0; }
  WARPCHECK_PRIMITIVE bool all(bool vote, lane_mask lanes = all_lanes) const { return ballot(!vote, lanes) == 0; }
};
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace warpcheck
