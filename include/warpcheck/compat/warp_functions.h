// Barriers, fences, shuffles and votes.
#pragma once

#include <warpcheck/detail/sim_atomic.hpp>

#include <utility>

#include "device_launch_parameters.h"

namespace warpcheck {
namespace cuda {

#ifdef __HIPCC__
using mask_type = unsigned long long;
#else
using mask_type = unsigned;
#endif

WARPCHECK_INLINE mask_type collective(abi::warp_operation op, mask_type mask, std::uint64_t value) {
  return static_cast<mask_type>(abi::warp_collective(op, mask, value, 0, 0));
}

/// What nvcc's overloads for 32-bit and 64-bit numbers would make of the argument.
template <class T>
using promoted = decltype(+std::declval<T>());

}  // namespace cuda
}  // namespace warpcheck

WARPCHECK_INLINE void __syncthreads() { warpcheck::abi::block_barrier(); }
WARPCHECK_INLINE int __syncthreads_count(int vote) { return static_cast<int>(warpcheck::abi::block_vote(vote != 0)); }
WARPCHECK_INLINE int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
WARPCHECK_INLINE int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }

WARPCHECK_INLINE void __threadfence_block() {
  warpcheck::detail::fence(warpcheck::memory_order::seq_cst, warpcheck::scope::block);
}
WARPCHECK_INLINE void __threadfence() {
  warpcheck::detail::fence(warpcheck::memory_order::seq_cst, warpcheck::scope::device);
}
WARPCHECK_INLINE void __threadfence_system() {
  warpcheck::detail::fence(warpcheck::memory_order::seq_cst, warpcheck::scope::system);
}

WARPCHECK_INLINE warpcheck::cuda::mask_type __activemask() {
  return static_cast<warpcheck::cuda::mask_type>(warpcheck::abi::active_lanes());
}
WARPCHECK_INLINE void __syncwarp(warpcheck::cuda::mask_type mask = ~warpcheck::cuda::mask_type()) {
  warpcheck::cuda::collective(warpcheck::abi::warp_operation::sync, mask, 0);
}

// The forms without `_sync` act on the lanes that reach them. HIP has them, and so has CUDA below sm_70.
#if defined(__HIPCC__) || WARPCHECK_CUDA_ARCH < 700
#define WARPCHECK_IF_IMPLICIT(...) __VA_ARGS__
#else
#define WARPCHECK_IF_IMPLICIT(...)
#endif

#define WARPCHECK_VOTE(Result, op)                                                                                \
  WARPCHECK_INLINE Result __##op##_sync(warpcheck::cuda::mask_type mask, int vote) {                              \
    return static_cast<Result>(warpcheck::cuda::collective(warpcheck::abi::warp_operation::op, mask, vote != 0)); \
  }                                                                                                               \
  WARPCHECK_IF_IMPLICIT(WARPCHECK_INLINE Result __##op(int vote) { return __##op##_sync(__activemask(), vote); })
WARPCHECK_VOTE(warpcheck::cuda::mask_type, ballot)
WARPCHECK_VOTE(int, all)
WARPCHECK_VOTE(int, any)
#undef WARPCHECK_VOTE
WARPCHECK_INLINE int __uni_sync(warpcheck::cuda::mask_type mask, int vote) {
  return static_cast<int>(warpcheck::cuda::collective(warpcheck::abi::warp_operation::uniform, mask, vote != 0));
}

#define WARPCHECK_SHUFFLE(name, op, Argument)                                                                        \
  template <class T>                                                                                                 \
  WARPCHECK_INLINE warpcheck::cuda::promoted<T> name##_sync(warpcheck::cuda::mask_type mask, const T& value,         \
                                                            Argument argument, int width = warpSize) {               \
    return warpcheck::detail::shuffle<warpcheck::cuda::promoted<T>>(warpcheck::abi::warp_operation::op, mask, value, \
                                                                    static_cast<unsigned>(argument),                 \
                                                                    static_cast<unsigned>(width));                   \
  }                                                                                                                  \
  WARPCHECK_IF_IMPLICIT(template <class T> WARPCHECK_INLINE warpcheck::cuda::promoted<T> name(                       \
      T value, Argument argument, int width = warpSize) {                                                            \
    return name##_sync(__activemask(), value, argument, width);                                                      \
  })
WARPCHECK_SHUFFLE(__shfl, shuffle, int)
WARPCHECK_SHUFFLE(__shfl_up, shuffle_up, unsigned)
WARPCHECK_SHUFFLE(__shfl_down, shuffle_down, unsigned)
WARPCHECK_SHUFFLE(__shfl_xor, shuffle_xor, int)
#undef WARPCHECK_SHUFFLE
#undef WARPCHECK_IF_IMPLICIT

template <class T>
WARPCHECK_INLINE warpcheck::cuda::mask_type __match_any_sync(warpcheck::cuda::mask_type mask, T value) {
  return warpcheck::cuda::collective(warpcheck::abi::warp_operation::match_any, mask,
                                     warpcheck::detail::to_bits(+value));
}
template <class T>
WARPCHECK_INLINE warpcheck::cuda::mask_type __match_all_sync(warpcheck::cuda::mask_type mask, T value, int* all_equal) {
  const auto lanes =
      warpcheck::cuda::collective(warpcheck::abi::warp_operation::match_all, mask, warpcheck::detail::to_bits(+value));
  *all_equal = lanes != 0;
  return lanes;
}

#define WARPCHECK_REDUCE(name, T, op)                                                                         \
  WARPCHECK_INLINE T __reduce_##name##_sync(warpcheck::cuda::mask_type mask, T value) {                       \
    return static_cast<T>(                                                                                    \
        warpcheck::cuda::collective(warpcheck::abi::warp_operation::op, mask, static_cast<unsigned>(value))); \
  }
#if WARPCHECK_CUDA_ARCH >= 800
WARPCHECK_REDUCE(add, int, add)
WARPCHECK_REDUCE(add, unsigned, add)
WARPCHECK_REDUCE(min, int, min_signed)
WARPCHECK_REDUCE(min, unsigned, min_unsigned)
WARPCHECK_REDUCE(max, int, max_signed)
WARPCHECK_REDUCE(max, unsigned, max_unsigned)
WARPCHECK_REDUCE(and, unsigned, bit_and)
WARPCHECK_REDUCE(or, unsigned, bit_or)
WARPCHECK_REDUCE(xor, unsigned, bit_xor)
#endif
#undef WARPCHECK_REDUCE
