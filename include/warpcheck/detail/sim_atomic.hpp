// The one core of typed atomics and shuffles under the lambda API, CUDA, HIP and SYCL. Valid C++14.
#pragma once

#include <warpcheck/detail/abi.hpp>

#include <type_traits>

namespace warpcheck {
namespace detail {

template <class T>
struct number_of : std::integral_constant<abi::number, std::is_floating_point<T>::value ? abi::number::floating
                                                       : std::is_signed<T>::value       ? abi::number::signed_integer
                                                                                  : abi::number::unsigned_integer> {};

template <std::size_t Size>
using word_of_size = std::conditional_t<
    Size == 1, std::uint8_t,
    std::conditional_t<Size == 2, std::uint16_t, std::conditional_t<Size == 4, std::uint32_t, std::uint64_t>>>;

template <class T>
WARPCHECK_INLINE std::uint64_t to_bits(T value) {
  return __builtin_bit_cast(word_of_size<sizeof(T)>, value);
}

template <class T>
WARPCHECK_INLINE T from_bits(std::uint64_t bits) {
  return __builtin_bit_cast(T, static_cast<word_of_size<sizeof(T)>>(bits));
}

template <class T>
WARPCHECK_INLINE T atomic_update(abi::operation op, const volatile T* address, T operand, memory_order order,
                                 scope reach) {
  const abi::atomic_form form = abi::make_form(op, number_of<T>::value, sizeof(T), order, reach, order);
  return from_bits<T>(abi::use_result(abi::atomic(address, form, to_bits(operand), 0)));
}

template <class T>
WARPCHECK_INLINE T atomic_read(const volatile T* address, memory_order order, scope reach) {
  return atomic_update(abi::operation::load, address, from_bits<T>(0), order, reach);
}

template <class T>
WARPCHECK_INLINE void atomic_write(volatile T* address, T value, memory_order order, scope reach) {
  abi::atomic(address, abi::make_form(abi::operation::store, number_of<T>::value, sizeof(T), order, reach, order),
              to_bits(value), 0);
}

/// Returns the value found, which equals `expected` bit for bit if the swap took place.
template <class T>
WARPCHECK_INLINE T atomic_swap_if(volatile T* address, T expected, T desired, memory_order order,
                                  memory_order on_failure, scope reach) {
  const abi::atomic_form form =
      abi::make_form(abi::operation::compare_exchange, number_of<T>::value, sizeof(T), order, reach, on_failure);
  return from_bits<T>(abi::use_result(abi::atomic(address, form, to_bits(desired), to_bits(expected))));
}

template <class T>
WARPCHECK_INLINE T shuffle(abi::warp_operation op, abi::lane_mask mask, T value, unsigned argument, unsigned width) {
  return from_bits<T>(abi::warp_collective(op, mask, to_bits(value), argument, width));
}

}  // namespace detail
}  // namespace warpcheck
