// Numbers as the bits that atomics and shuffles move. Valid C++14.
#pragma once

#include <warpcheck/detail/target.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace warpcheck {
namespace detail {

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

}  // namespace detail
}  // namespace warpcheck
