// The lambda API on the simulator.
#pragma once

#include <warpcheck/detail/sim_atomic.hpp>
#include <warpcheck/detail/sim_host.hpp>

/// Goes between a kernel lambda's captures and its parameters.
#define WARPCHECK_KERNEL
/// Goes before a function that kernels call.
#define WARPCHECK_FUNCTION
#define WARPCHECK_PRIMITIVE WARPCHECK_INLINE

/// Declares a variable in the block's shared memory: `WARPCHECK_SHARED(tile, float[16][16]);`.
#define WARPCHECK_SHARED(name, ...)                                                                \
  static constexpr ::warpcheck::abi::shared_variable warpcheck_##name{#name, sizeof(__VA_ARGS__)}; \
  auto& name = *static_cast<std::add_pointer_t<__VA_ARGS__>>(::warpcheck::abi::shared_memory(&warpcheck_##name))

namespace warpcheck::detail {

WARPCHECK_INLINE abi::index3 thread_index() { return warpcheck_thread_index; }
WARPCHECK_INLINE abi::index3 block_index() { return warpcheck_block_index; }
WARPCHECK_INLINE abi::index3 block_shape() { return warpcheck_block_shape; }
WARPCHECK_INLINE abi::index3 grid_shape() { return warpcheck_grid_shape; }
WARPCHECK_INLINE unsigned warp_size() { return warpcheck_warp_size; }

WARPCHECK_INLINE unsigned block_barrier_count(bool vote) { return static_cast<unsigned>(abi::block_vote(vote)); }
WARPCHECK_INLINE void block_barrier() { abi::block_barrier(); }
WARPCHECK_INLINE void warp_barrier(abi::lane_mask mask) {
  abi::warp_collective(abi::warp_operation::sync, mask, 0, 0, 0);
}
WARPCHECK_INLINE abi::lane_mask ballot(abi::lane_mask mask, bool vote) {
  return abi::warp_collective(abi::warp_operation::ballot, mask, vote ? 1 : 0, 0, 0);
}

WARPCHECK_INLINE void* dynamic_shared() {
  static constexpr abi::shared_variable dynamic{"dynamic_shared", 0};
  return abi::shared_memory(&dynamic);
}

}  // namespace warpcheck::detail
