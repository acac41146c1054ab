// The lambda API on a real GPU: what CUDA and HIP have in common.
#pragma once

#include <warpcheck/detail/abi.hpp>
#include <warpcheck/detail/bits.hpp>

#define WARPCHECK_KERNEL __device__
#define WARPCHECK_FUNCTION __device__
#define WARPCHECK_PRIMITIVE __device__ __attribute__((always_inline)) inline
#define WARPCHECK_SHARED(name, ...) __shared__ ::std::remove_cv_t<__VA_ARGS__> name

#ifdef __CUDACC__
#include <warpcheck/gpu/nvidia.hpp>
#else
#include <warpcheck/gpu/amd.hpp>
#endif
#include <warpcheck/gpu/host.hpp>

namespace warpcheck::detail {

WARPCHECK_PRIMITIVE abi::index3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
WARPCHECK_PRIMITIVE abi::index3 block_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }
WARPCHECK_PRIMITIVE abi::index3 block_shape() { return {blockDim.x, blockDim.y, blockDim.z}; }
WARPCHECK_PRIMITIVE abi::index3 grid_shape() { return {gridDim.x, gridDim.y, gridDim.z}; }

WARPCHECK_PRIMITIVE void block_barrier() { __syncthreads(); }
WARPCHECK_PRIMITIVE unsigned block_barrier_count(bool vote) { return __syncthreads_count(vote ? 1 : 0); }

WARPCHECK_PRIMITIVE void* dynamic_shared() {
  extern __shared__ uint4 warpcheck_dynamic_shared[];  // NOLINT(readability-redundant-declaration)
  return warpcheck_dynamic_shared;
}

template <class T>
WARPCHECK_PRIMITIVE T shuffle(abi::warp_operation op, abi::lane_mask lanes, T value, unsigned argument,
                              unsigned width) {
  using word = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  return from_bits<T>(shuffle_word(op, lanes, static_cast<word>(to_bits(value)), argument, static_cast<int>(width)));
}

template <class T>
WARPCHECK_PRIMITIVE T atomic_update(abi::operation op, T* address, T operand, memory_order order, scope reach) {
  if constexpr (std::is_floating_point_v<T>) {
    // Neither vendor has a float minimum or maximum for both global and shared memory.
    if (op == abi::operation::min || op == abi::operation::max) {
      for (T found = atomic_read(address, memory_order::relaxed, reach);;) {
        const T expected = found;
        const bool replaces = op == abi::operation::min ? operand < found : found < operand;
        found = atomic_swap_if(address, expected, replaces ? operand : expected, order, memory_order::relaxed, reach);
        if (to_bits(found) == to_bits(expected)) return found;
      }
    }
  }
  if (op != abi::operation::sub) return native_update(op, address, operand, order, reach);
  if constexpr (std::is_floating_point_v<T>) {
    return native_update(abi::operation::add, address, -operand, order, reach);
  } else {
    return native_update(abi::operation::add, address, from_bits<T>(0 - to_bits(operand)), order, reach);
  }
}

}  // namespace warpcheck::detail
