// Cooperative groups, made of barriers, shuffles and atomics so that they are checked as those are.
#pragma once

#include "cuda_runtime.h"

namespace cooperative_groups {
namespace details {

using warpcheck::abi::lane_mask;
using warpcheck::abi::warp_operation;
using warpcheck::cuda::mask_type;

WARPCHECK_INLINE unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
WARPCHECK_INLINE unsigned block_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
WARPCHECK_INLINE unsigned lane() { return block_rank() % warpSize; }
WARPCHECK_INLINE unsigned count(lane_mask lanes) { return static_cast<unsigned>(__builtin_popcountll(lanes)); }
WARPCHECK_INLINE lane_mask lowest(unsigned lanes) { return lanes >= 64 ? ~lane_mask() : (lane_mask(1) << lanes) - 1; }

/// The lanes of `lanes` that come after the first `skipped`.
WARPCHECK_INLINE lane_mask after(lane_mask lanes, unsigned skipped) {
  for (; skipped > 0 && lanes != 0; --skipped) lanes &= lanes - 1;
  return lanes;
}

/// Shuffles a value of any size from one lane.
template <class T>
WARPCHECK_INLINE T from_lane(lane_mask lanes, T value, unsigned source) {
  std::uint64_t words[(sizeof(T) + 7) / 8] = {};
  // Both copies stay on the stack, so the parentheses keep library_calls.h from making hooks of them.
  (__builtin_memcpy)(words, &value, sizeof value);
  for (std::uint64_t& word : words)
    word = warpcheck::abi::warp_collective(warp_operation::shuffle, lanes, word, source, warpSize);
  (__builtin_memcpy)(static_cast<void*>(&value), words, sizeof value);
  return value;
}

/// Waits until `members` threads have arrived at `word`, each through a call of this. The top bit flips each time.
WARPCHECK_INLINE void meet_at(unsigned* word, unsigned members, bool is_leader, warpcheck::scope reach) {
  const unsigned step = is_leader ? 0x80000000U - (members - 1) : 1;
  const unsigned before = warpcheck::detail::atomic_update(warpcheck::abi::operation::add, word, step,
                                                           warpcheck::memory_order::release, reach);
  while (((warpcheck::detail::atomic_read(word, warpcheck::memory_order::acquire, reach) ^ before) & 0x80000000U) ==
         0) {
  }
}

template <class T, unsigned TileSize, unsigned Purpose>
WARPCHECK_INLINE T* tile_scratch() {
  static constexpr warpcheck::abi::shared_variable variable{"a tile's scratch space", 32 * sizeof(T)};
  return static_cast<T*>(warpcheck::abi::shared_memory(&variable));
}

}  // namespace details

class thread_group {
 public:
  WARPCHECK_INLINE unsigned long long num_threads() const { return size_; }
  WARPCHECK_INLINE unsigned long long size() const { return size_; }
  WARPCHECK_INLINE unsigned long long thread_rank() const { return rank_; }

  WARPCHECK_INLINE void sync() const {
    if (lanes_ != 0) {
      warpcheck::abi::warp_collective(details::warp_operation::sync, lanes_, 0, 0, 0);
      return;
    }
    __syncthreads();
    if (!is_grid_) return;
    if (details::block_rank() == 0) {
      unsigned* word = warpcheck::abi::grid_barrier_word();
      if (word == nullptr) warpcheck::abi::trap("a grid barrier outside cudaLaunchCooperativeKernel");
      details::meet_at(word, static_cast<unsigned>(size_ / details::block_size()), rank_ == 0,
                       warpcheck::scope::device);
    }
    __syncthreads();
  }

  /// The lanes of the caller's warp that belong to the group.
  WARPCHECK_INLINE details::lane_mask lanes_in_warp() const {
    const unsigned left_in_block = details::block_size() - (details::block_rank() - details::lane());
    return lanes_ != 0 ? lanes_ : details::lowest(left_in_block < unsigned(warpSize) ? left_in_block : warpSize);
  }

 protected:
  WARPCHECK_INLINE thread_group(unsigned long long size, unsigned long long rank, details::lane_mask lanes,
                                bool is_grid)
      : size_(size), rank_(rank), lanes_(lanes), is_grid_(is_grid) {}

  unsigned long long size_;
  unsigned long long rank_;
  details::lane_mask lanes_;  ///< 0 for a block or a grid
  bool is_grid_;
};

class thread_block : public thread_group {
 public:
  WARPCHECK_INLINE thread_block() : thread_group(size(), thread_rank(), 0, false) {}

  WARPCHECK_INLINE static void sync() { __syncthreads(); }
  WARPCHECK_INLINE static unsigned size() { return details::block_size(); }
  WARPCHECK_INLINE static unsigned num_threads() { return size(); }
  WARPCHECK_INLINE static unsigned thread_rank() { return details::block_rank(); }
  WARPCHECK_INLINE static dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  WARPCHECK_INLINE static dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  WARPCHECK_INLINE static dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  WARPCHECK_INLINE static dim3 group_dim() { return dim_threads(); }
};

class grid_group : public thread_group {
 public:
  WARPCHECK_INLINE grid_group()
      : thread_group(num_blocks() * details::block_size(), block_rank() * details::block_size() + details::block_rank(),
                     0, true) {}

  WARPCHECK_INLINE bool is_valid() const { return warpcheck::abi::grid_barrier_word() != nullptr; }
  WARPCHECK_INLINE static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  WARPCHECK_INLINE static unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  WARPCHECK_INLINE static dim3 block_index() { return thread_block::group_index(); }
  WARPCHECK_INLINE static dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
  WARPCHECK_INLINE static dim3 group_dim() { return dim_blocks(); }
};

/// Any set of lanes of one warp.
class coalesced_group : public thread_group {
 public:
  WARPCHECK_INLINE explicit coalesced_group(details::lane_mask lanes, unsigned meta_rank = 0, unsigned meta_size = 1)
      : thread_group(details::count(lanes), details::count(lanes & details::lowest(details::lane())), lanes, false),
        meta_rank_(meta_rank),
        meta_size_(meta_size) {}

  WARPCHECK_INLINE unsigned size() const { return static_cast<unsigned>(size_); }
  WARPCHECK_INLINE unsigned num_threads() const { return size(); }
  WARPCHECK_INLINE unsigned thread_rank() const { return static_cast<unsigned>(rank_); }
  WARPCHECK_INLINE unsigned meta_group_rank() const { return meta_rank_; }
  WARPCHECK_INLINE unsigned meta_group_size() const { return meta_size_; }

  template <class T>
  WARPCHECK_INLINE T shfl(T value, unsigned rank) const {
    return details::from_lane(lanes_, value,
                              static_cast<unsigned>(__builtin_ctzll(details::after(lanes_, rank % size()))));
  }
  template <class T>
  WARPCHECK_INLINE T shfl_up(T value, unsigned distance) const {
    return shfl(value, distance <= thread_rank() ? thread_rank() - distance : thread_rank());
  }
  template <class T>
  WARPCHECK_INLINE T shfl_down(T value, unsigned distance) const {
    return shfl(value, distance < size() - thread_rank() ? thread_rank() + distance : thread_rank());
  }
  template <class T>
  WARPCHECK_INLINE T shfl_xor(T value, unsigned bits) const {
    return shfl(value, (thread_rank() ^ bits) < size() ? thread_rank() ^ bits : thread_rank());
  }

  WARPCHECK_INLINE int any(int vote) const { return __any_sync(mask(), vote); }
  WARPCHECK_INLINE int all(int vote) const { return __all_sync(mask(), vote); }
  WARPCHECK_INLINE details::mask_type ballot(int vote) const { return by_rank(__ballot_sync(mask(), vote)); }
  template <class T>
  WARPCHECK_INLINE details::mask_type match_any(T value) const {
    return by_rank(__match_any_sync(mask(), value));
  }
  template <class T>
  WARPCHECK_INLINE details::mask_type match_all(T value, int& all_equal) const {
    return by_rank(__match_all_sync(mask(), value, &all_equal));
  }

 private:
  WARPCHECK_INLINE details::mask_type mask() const { return static_cast<details::mask_type>(lanes_); }
  WARPCHECK_INLINE details::mask_type by_rank(details::lane_mask chosen) const {
    details::mask_type packed = 0;
    for (; chosen != 0; chosen &= chosen - 1)
      packed |= details::mask_type(1) << details::count(lanes_ & ~chosen & (chosen - 1));
    return packed;
  }

  unsigned meta_rank_;
  unsigned meta_size_;
};

WARPCHECK_INLINE thread_block this_thread_block() { return {}; }
WARPCHECK_INLINE grid_group this_grid() { return {}; }
WARPCHECK_INLINE coalesced_group coalesced_threads() { return coalesced_group(warpcheck::abi::active_lanes()); }

WARPCHECK_INLINE coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  if (size > static_cast<unsigned>(warpSize)) warpcheck::abi::unsupported("a tile wider than this device's warps");
  const details::lane_mask lanes = parent.lanes_in_warp();
  const unsigned first = details::count(lanes & details::lowest(details::lane())) / size * size;
  return coalesced_group(details::after(lanes, first) & ~details::after(lanes, first + size),
                         static_cast<unsigned>(parent.thread_rank() / size),
                         static_cast<unsigned>((parent.size() + size - 1) / size));
}

template <unsigned Size, class Parent = void, bool = (Size > 8 * sizeof(details::mask_type))>
class thread_block_tile : public coalesced_group {
 public:
  WARPCHECK_INLINE explicit thread_block_tile(const thread_group& parent)
      : coalesced_group(tiled_partition(parent, Size)) {}
  template <class Other>
  WARPCHECK_INLINE thread_block_tile(const thread_block_tile<Size, Other>& tile) : coalesced_group(tile) {}

  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
};

/// A tile of several warps. It works through shared memory, and the whole block must make it together.
template <unsigned Size, class Parent>
class thread_block_tile<Size, Parent, true> {
 public:
  WARPCHECK_INLINE explicit thread_block_tile(const thread_group& /*block*/) {
    __syncthreads();
    if (thread_rank() == 0) *meeting_word() = 0;
    __syncthreads();
  }
  template <class Other>
  thread_block_tile(const thread_block_tile<Size, Other>& /*tile*/) {}

  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
  WARPCHECK_INLINE static unsigned thread_rank() { return details::block_rank() % Size; }
  WARPCHECK_INLINE static unsigned meta_group_rank() { return details::block_rank() / Size; }
  WARPCHECK_INLINE static unsigned meta_group_size() { return details::block_size() / Size; }

  WARPCHECK_INLINE static void sync() {
    __syncwarp();
    if (details::lane() == 0)
      details::meet_at(meeting_word(), Size / warpSize, thread_rank() == 0, warpcheck::scope::block);
    __syncwarp();
  }

  template <class T>
  WARPCHECK_INLINE static T shfl(T value, unsigned rank) {
    if (thread_rank() == rank % Size) scratch<T>()[0] = value;
    sync();
    value = scratch<T>()[0];
    sync();
    return value;
  }

  /// One element for each warp of the tile.
  template <class T>
  WARPCHECK_INLINE static T* scratch() {
    return details::tile_scratch<T, Size, 0>() + meta_group_rank() * (Size / warpSize);
  }

 private:
  WARPCHECK_INLINE static unsigned* meeting_word() {
    return details::tile_scratch<unsigned, Size, 1>() + meta_group_rank();
  }
};

template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};
template <unsigned MaxBlockSize>
WARPCHECK_INLINE thread_block this_thread_block(block_tile_memory<MaxBlockSize>& /*memory*/) {
  return {};
}

template <unsigned Size, class Parent>
WARPCHECK_INLINE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<Size, Parent>(parent);
}
WARPCHECK_INLINE thread_block_tile<1> this_thread() { return thread_block_tile<1>(this_thread_block()); }

template <class Label>
WARPCHECK_INLINE coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
  return coalesced_group(__match_any_sync(static_cast<details::mask_type>(parent.lanes_in_warp()), label));
}
WARPCHECK_INLINE coalesced_group binary_partition(const coalesced_group& parent, bool side) {
  return coalesced_group(labeled_partition(parent, side).lanes_in_warp(), side, 2);
}

template <class Group>
WARPCHECK_INLINE void sync(const Group& group) {
  group.sync();
}

#define WARPCHECK_FUNCTOR(name, expression)             \
  template <class T>                                    \
  struct name {                                         \
    T operator()(T x, T y) const { return expression; } \
  };
WARPCHECK_FUNCTOR(plus, x + y)
WARPCHECK_FUNCTOR(less, y < x ? y : x)
WARPCHECK_FUNCTOR(greater, x < y ? y : x)
WARPCHECK_FUNCTOR(bit_and, (x & y))
WARPCHECK_FUNCTOR(bit_or, x | y)
WARPCHECK_FUNCTOR(bit_xor, x ^ y)
#undef WARPCHECK_FUNCTOR

template <class T, class Combine = plus<T>>
WARPCHECK_INLINE T inclusive_scan(const coalesced_group& group, T value, Combine combine = {}) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    T lower = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = combine(lower, value);
  }
  return value;
}

template <class T, class Combine = plus<T>>
WARPCHECK_INLINE T exclusive_scan(const coalesced_group& group, T value, Combine combine = {}) {
  const T lower = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? T() : lower;
}

template <class T, class Combine>
WARPCHECK_INLINE T reduce(const coalesced_group& group, T value, Combine combine) {
  if ((group.size() & (group.size() - 1)) != 0)
    return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
  for (unsigned bit = group.size() / 2; bit > 0; bit /= 2) value = combine(value, group.shfl_xor(value, bit));
  return value;
}

template <unsigned Size, class Parent, class T, class Combine>
WARPCHECK_INLINE T reduce(const thread_block_tile<Size, Parent, true>& tile, T value, Combine combine) {
  T* by_warp = tile.template scratch<T>();
  value = reduce(tiled_partition(this_thread_block(), warpSize), value, combine);
  if (details::lane() == 0) by_warp[tile.thread_rank() / warpSize] = value;
  tile.sync();
  value = by_warp[0];
  for (unsigned warp = 1; warp < Size / warpSize; ++warp) value = combine(value, by_warp[warp]);
  tile.sync();
  return value;
}

}  // namespace cooperative_groups
