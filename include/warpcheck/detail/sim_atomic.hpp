// The one core of typed atomics and shuffles under the lambda API, CUDA, HIP and SYCL. Valid C++14.
#pragma once

#include <warpcheck/detail/abi.hpp>
#include <warpcheck/detail/bits.hpp>

#include <type_traits>

#if WARPCHECK_INSTRUMENTED
#define WARPCHECK_ATOMIC_ON(T) abi::atomic
#define WARPCHECK_RESULT_AS(T) result<T>::of
#else
#include <warpcheck/detail/direct_atomic.hpp>
#define WARPCHECK_ATOMIC_ON(T) abi::unchecked_atomic<word_of_size<sizeof(T)>>
#define WARPCHECK_RESULT_AS(T) from_bits<T>
#endif

namespace warpcheck {
namespace detail {

template <class T>
struct number_of : std::integral_constant<abi::number, std::is_floating_point<T>::value ? abi::number::floating
                                                       : std::is_signed<T>::value ? abi::number::signed_integer
                                                                                  : abi::number::unsigned_integer> {};

/// Clang drops an unused result only if it passes through no variable.
template <class T, bool = std::is_integral<T>::value>
struct result {
  WARPCHECK_INLINE static T of(std::uint64_t bits) { return from_bits<T>(abi::use_result(bits)); }
};
template <class T>
struct result<T, true> {
  WARPCHECK_INLINE static T of(std::uint64_t bits) { return static_cast<T>(abi::use_result(bits)); }
};
template <>
struct result<float> {
  WARPCHECK_INLINE static float of(std::uint64_t bits) { return abi::use_float(bits); }
};
template <>
struct result<double> {
  WARPCHECK_INLINE static double of(std::uint64_t bits) { return abi::use_double(bits); }
};

template <class T>
WARPCHECK_INLINE T atomic_update(abi::operation op, const volatile T* address, T operand, memory_order order,
                                 scope reach) {
  const abi::atomic_form form = abi::make_form(op, number_of<T>::value, sizeof(T), order, reach, order);
  return WARPCHECK_RESULT_AS(T)(WARPCHECK_ATOMIC_ON(T)(address, form, to_bits(operand), 0));
}

template <class T>
WARPCHECK_INLINE T atomic_read(const volatile T* address, memory_order order, scope reach) {
  return atomic_update(abi::operation::load, address, from_bits<T>(0), order, reach);
}

template <class T>
WARPCHECK_INLINE void atomic_write(volatile T* address, T value, memory_order order, scope reach) {
  const abi::atomic_form form =
      abi::make_form(abi::operation::store, number_of<T>::value, sizeof(T), order, reach, order);
  WARPCHECK_ATOMIC_ON(T)(address, form, to_bits(value), 0);
}

/// Returns the value found, which equals `expected` bit for bit if the swap took place.
template <class T>
WARPCHECK_INLINE T atomic_swap_if(volatile T* address, T expected, T desired, memory_order order,
                                  memory_order on_failure, scope reach) {
  const abi::atomic_form form =
      abi::make_form(abi::operation::compare_exchange, number_of<T>::value, sizeof(T), order, reach, on_failure);
  return WARPCHECK_RESULT_AS(T)(WARPCHECK_ATOMIC_ON(T)(address, form, to_bits(desired), to_bits(expected)));
}

WARPCHECK_INLINE void fence(memory_order order, scope reach) {
#if !WARPCHECK_INSTRUMENTED
  // With the checks off, every atomic between workers is sequentially consistent.
  if (warpcheck_direct.shared != 0) return;
#endif
  abi::fence(order, reach);
}

template <class T>
WARPCHECK_INLINE T shuffle(abi::warp_operation op, abi::lane_mask mask, T value, unsigned argument, unsigned width) {
  return from_bits<T>(abi::warp_collective(op, mask, to_bits(value), argument, width));
}

}  // namespace detail
}  // namespace warpcheck

#undef WARPCHECK_ATOMIC_ON
#undef WARPCHECK_RESULT_AS
