// What HIP has beyond CUDA.
#pragma once

#include <warpcheck/detail/standard_atomic.hpp>

#include "hip_runtime_api.h"

static const bool warpcheck_hip_model = warpcheck::cuda::use_dialect(warpcheck::abi::dialect::hip);

#ifdef __HIPCC__

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(T, name) extern __shared__ T name[];
#define hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...) \
  (::warpcheck::cuda::configure(grid, block, shared, stream), kernel(__VA_ARGS__))

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

WARPCHECK_INLINE unsigned __lane_id() {
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % warpSize;
}

#define WARPCHECK_HIP_ATOMICS(T)                          \
  WARPCHECK_ATOMIC(WARPCHECK_IN_SCOPE, atomicSub, sub, T) \
  WARPCHECK_ATOMIC(WARPCHECK_IN_SCOPE, atomicMin, min, T) \
  WARPCHECK_ATOMIC(WARPCHECK_IN_SCOPE, atomicMax, max, T) \
  WARPCHECK_ATOMIC(WARPCHECK_SWAP_IN_SCOPE, atomicCAS, compare_exchange, T)
WARPCHECK_HIP_ATOMICS(float)
WARPCHECK_HIP_ATOMICS(double)
WARPCHECK_HIP_ATOMICS(unsigned long)
#undef WARPCHECK_HIP_ATOMICS
WARPCHECK_ATOMIC(WARPCHECK_IN_SCOPE, atomicSub, sub, unsigned long long)
WARPCHECK_ATOMIC(WARPCHECK_IN_SCOPE, atomicExch, exchange, double)
WARPCHECK_ATOMIC(WARPCHECK_IN_SCOPE, atomicExch, exchange, unsigned long)
WARPCHECK_ATOMIC(WARPCHECK_IN_SCOPE, atomicAdd, add, unsigned long)
WARPCHECK_ATOMIC(WARPCHECK_IN_SCOPE, atomicAnd, bit_and, unsigned long)
WARPCHECK_ATOMIC(WARPCHECK_IN_SCOPE, atomicOr, bit_or, unsigned long)
WARPCHECK_ATOMIC(WARPCHECK_IN_SCOPE, atomicXor, bit_xor, unsigned long)
#define safeAtomicAdd atomicAdd
#define unsafeAtomicAdd atomicAdd

#ifndef __HIP_MEMORY_SCOPE_SYSTEM
#define __HIP_MEMORY_SCOPE_SINGLETHREAD 1
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5
#endif

namespace warpcheck {
namespace hip {

struct names {
  using order = int;
  using reach = int;
  static constexpr int default_order = __ATOMIC_SEQ_CST;
  static constexpr int default_reach = __HIP_MEMORY_SCOPE_SYSTEM;

  WARPCHECK_INLINE static constexpr memory_order order_of(int how) { return detail::order_of_builtin(how); }
  WARPCHECK_INLINE static constexpr scope scope_of(int within) {
    return static_cast<scope>(within < __HIP_MEMORY_SCOPE_WAVEFRONT ? 0 : within - __HIP_MEMORY_SCOPE_WAVEFRONT);
  }
};

template <class T>
WARPCHECK_INLINE detail::standard_atomic_ref<T, names> at(T* address) {
  return detail::standard_atomic_ref<T, names>(*address);
}

}  // namespace hip
}  // namespace warpcheck

#define __hip_atomic_load(address, ...) ::warpcheck::hip::at(address).load(__VA_ARGS__)
#define __hip_atomic_store(address, ...) ::warpcheck::hip::at(address).store(__VA_ARGS__)
#define __hip_atomic_exchange(address, ...) ::warpcheck::hip::at(address).exchange(__VA_ARGS__)
#define __hip_atomic_fetch_add(address, ...) ::warpcheck::hip::at(address).fetch_add(__VA_ARGS__)
#define __hip_atomic_fetch_sub(address, ...) ::warpcheck::hip::at(address).fetch_sub(__VA_ARGS__)
#define __hip_atomic_fetch_min(address, ...) ::warpcheck::hip::at(address).fetch_min(__VA_ARGS__)
#define __hip_atomic_fetch_max(address, ...) ::warpcheck::hip::at(address).fetch_max(__VA_ARGS__)
#define __hip_atomic_fetch_and(address, ...) ::warpcheck::hip::at(address).fetch_and(__VA_ARGS__)
#define __hip_atomic_fetch_or(address, ...) ::warpcheck::hip::at(address).fetch_or(__VA_ARGS__)
#define __hip_atomic_fetch_xor(address, ...) ::warpcheck::hip::at(address).fetch_xor(__VA_ARGS__)
#define __hip_atomic_compare_exchange_strong(address, expected, ...) \
  ::warpcheck::hip::at(address).compare_exchange_strong(*(expected), __VA_ARGS__)
#define __hip_atomic_compare_exchange_weak __hip_atomic_compare_exchange_strong

#endif
