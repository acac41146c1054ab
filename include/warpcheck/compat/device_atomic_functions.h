// CUDA's legacy atomics, with exactly nvcc's overloads.
#pragma once

#include <warpcheck/detail/sim_atomic.hpp>

#include "vector_types.h"

namespace warpcheck {
namespace cuda {

// An overload on these is the worst match there is, so it is chosen only where nvcc would find none.
struct any_value {
  template <class T>
  any_value(const T& /*value*/) {}
};
template <class... Pointees>
struct pointer_to;
template <>
struct pointer_to<> {
  pointer_to() = default;
};
template <class T, class... Others>
struct pointer_to<T, Others...> : pointer_to<Others...> {
  using pointer_to<Others...>::pointer_to;
  pointer_to() = default;
  pointer_to(T* /*address*/) {}
};

}  // namespace cuda
}  // namespace warpcheck

#define WARPCHECK_IN_SCOPE(name, op, T, reach)                                                          \
  WARPCHECK_INLINE T name(T* address, T value) {                                                        \
    return warpcheck::detail::atomic_update(warpcheck::abi::operation::op, address, value,              \
                                            warpcheck::memory_order::relaxed, warpcheck::scope::reach); \
  }
#define WARPCHECK_SWAP_IN_SCOPE(name, op, T, reach)                                                      \
  WARPCHECK_INLINE T name(T* address, T expected, T value) {                                             \
    return warpcheck::detail::atomic_swap_if(address, expected, value, warpcheck::memory_order::relaxed, \
                                             warpcheck::memory_order::relaxed, warpcheck::scope::reach); \
  }
// A vector is atomic in each element, not as a whole.
#define WARPCHECK_VECTOR_IN_SCOPE(name, op, T, reach)                      \
  WARPCHECK_INLINE T name(T* address, T value) {                           \
    for (unsigned index = 0; index < sizeof(T) / sizeof(float); ++index) { \
      (&value.x)[index] = name(&address->x + index, (&value.x)[index]);    \
    }                                                                      \
    return value;                                                          \
  }

#if WARPCHECK_CUDA_ARCH >= 600
#define WARPCHECK_ATOMIC(FORM, name, op, T) \
  FORM(name, op, T, device) FORM(name##_block, op, T, block) FORM(name##_system, op, T, system)
#else
#define WARPCHECK_ATOMIC(FORM, name, op, T) FORM(name, op, T, device)
#endif
#define WARPCHECK_32_BITS(FORM, name, op) \
  WARPCHECK_ATOMIC(FORM, name, op, int) WARPCHECK_ATOMIC(FORM, name, op, unsigned)
#define WARPCHECK_UNSIGNED_64_TOO(FORM, name, op) \
  WARPCHECK_32_BITS(FORM, name, op) WARPCHECK_ATOMIC(FORM, name, op, unsigned long long)
#define WARPCHECK_ALL_INTEGERS(name, op) \
  WARPCHECK_UNSIGNED_64_TOO(WARPCHECK_IN_SCOPE, name, op) WARPCHECK_ATOMIC(WARPCHECK_IN_SCOPE, name, op, long long)

WARPCHECK_UNSIGNED_64_TOO(WARPCHECK_IN_SCOPE, atomicAdd, add)
WARPCHECK_UNSIGNED_64_TOO(WARPCHECK_IN_SCOPE, atomicExch, exchange)
WARPCHECK_UNSIGNED_64_TOO(WARPCHECK_SWAP_IN_SCOPE, atomicCAS, compare_exchange)
WARPCHECK_32_BITS(WARPCHECK_IN_SCOPE, atomicSub, sub)
WARPCHECK_ALL_INTEGERS(atomicMin, min)
WARPCHECK_ALL_INTEGERS(atomicMax, max)
WARPCHECK_ALL_INTEGERS(atomicAnd, bit_and)
WARPCHECK_ALL_INTEGERS(atomicOr, bit_or)
WARPCHECK_ALL_INTEGERS(atomicXor, bit_xor)
WARPCHECK_ATOMIC(WARPCHECK_IN_SCOPE, atomicInc, inc, unsigned)
WARPCHECK_ATOMIC(WARPCHECK_IN_SCOPE, atomicDec, dec, unsigned)
WARPCHECK_ATOMIC(WARPCHECK_IN_SCOPE, atomicAdd, add, float)
WARPCHECK_ATOMIC(WARPCHECK_IN_SCOPE, atomicExch, exchange, float)
#if WARPCHECK_CUDA_ARCH >= 600
WARPCHECK_ATOMIC(WARPCHECK_IN_SCOPE, atomicAdd, add, double)
#endif
#if WARPCHECK_CUDA_ARCH >= 700
WARPCHECK_SWAP_IN_SCOPE(atomicCAS, compare_exchange, unsigned short, device)
#endif
#if WARPCHECK_CUDA_ARCH >= 900
WARPCHECK_ATOMIC(WARPCHECK_VECTOR_IN_SCOPE, atomicAdd, add, float2)
WARPCHECK_ATOMIC(WARPCHECK_VECTOR_IN_SCOPE, atomicAdd, add, float4)
#endif

#ifndef __HIPCC__
#define WARPCHECK_REFUSE_IN_SCOPE(name, fix, ...)                                                                  \
  __attribute__((unavailable(fix))) int name(warpcheck::cuda::pointer_to<__VA_ARGS__>, warpcheck::cuda::any_value, \
                                             warpcheck::cuda::any_value = 0);
#define WARPCHECK_REFUSE(name, fix, ...)                    \
  WARPCHECK_REFUSE_IN_SCOPE(name, fix, __VA_ARGS__)         \
  WARPCHECK_REFUSE_IN_SCOPE(name##_block, fix, __VA_ARGS__) \
  WARPCHECK_REFUSE_IN_SCOPE(name##_system, fix, __VA_ARGS__)
#define WARPCHECK_CAST                                                                                                \
  "nvcc has no overload for this 64-bit type (uint64_t and size_t are unsigned long): cast the pointer to `unsigned " \
  "long long*`"
#define WARPCHECK_CAST_BY_SIGN                                                                                       \
  "nvcc has no overload for long or unsigned long (int64_t, uint64_t, size_t): cast the pointer to `long long*` or " \
  "`unsigned long long*`"
#define WARPCHECK_LOOP \
  "nvcc has no overload for this floating-point type: use cuda::atomic_ref, or atomicCAS on its bits"

WARPCHECK_REFUSE(atomicAdd, WARPCHECK_CAST, long, unsigned long, long long)
WARPCHECK_REFUSE(atomicExch, WARPCHECK_CAST, long, unsigned long, long long)
WARPCHECK_REFUSE(atomicCAS, WARPCHECK_CAST, long, unsigned long, long long)
WARPCHECK_REFUSE(atomicSub,
                 "nvcc has atomicSub only for int and unsigned: use atomicAdd with the negated value, on `unsigned "
                 "long long*` if it is a 64-bit integer",
                 long, unsigned long, long long, unsigned long long, float, double)
WARPCHECK_REFUSE(atomicMin, WARPCHECK_CAST_BY_SIGN, long, unsigned long)
WARPCHECK_REFUSE(atomicMax, WARPCHECK_CAST_BY_SIGN, long, unsigned long)
WARPCHECK_REFUSE(atomicAnd, WARPCHECK_CAST, long, unsigned long)
WARPCHECK_REFUSE(atomicOr, WARPCHECK_CAST, long, unsigned long)
WARPCHECK_REFUSE(atomicXor, WARPCHECK_CAST, long, unsigned long)
WARPCHECK_REFUSE(atomicMin, WARPCHECK_LOOP, float, double)
WARPCHECK_REFUSE(atomicMax, WARPCHECK_LOOP, float, double)
WARPCHECK_REFUSE(atomicCAS, WARPCHECK_LOOP, float, double)
WARPCHECK_REFUSE(atomicExch, WARPCHECK_LOOP, double)
#endif
