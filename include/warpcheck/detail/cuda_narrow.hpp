// The types and functions that <cuda_fp16.h> and <cuda_bf16.h> have in common. Valid C++14.
#pragma once

#include <warpcheck/compat/cuda_runtime.h>
#include <warpcheck/detail/narrow_float.hpp>
#include <warpcheck/detail/sim_atomic.hpp>

namespace warpcheck {
namespace cuda {

template <class Format>
struct narrow {
  std::uint16_t bits;

  narrow() = default;
  template <class Number, class = std::enable_if_t<std::is_arithmetic<Number>::value>>
  narrow(Number value) : bits(Format::encode(static_cast<double>(value))) {}
  operator float() const { return static_cast<float>(Format::decode(bits)); }

  static narrow from_bits(std::uint16_t bits) { return __builtin_bit_cast(narrow, bits); }
  narrow operator+() const { return *this; }
  narrow operator-() const { return from_bits(bits ^ 0x8000U); }
};

template <class Format>
struct alignas(4) narrow2 {
  narrow<Format> x, y;
  narrow2 operator+() const { return *this; }
};

// With one operand of another type, the conversion to float applies.
#define WARPCHECK_NARROW_OPERATOR(symbol)                                                                 \
  template <class Format>                                                                                 \
  narrow<Format> operator symbol(narrow<Format> left, narrow<Format> right) {                             \
    return Format::decode(left.bits) symbol Format::decode(right.bits);                                   \
  }                                                                                                       \
  template <class Format>                                                                                 \
  narrow2<Format> operator symbol(narrow2<Format> left, narrow2<Format> right) {                          \
    return {left.x symbol right.x, left.y symbol right.y};                                                \
  }                                                                                                       \
  template <class Format>                                                                                 \
  narrow<Format>& operator symbol## = (narrow<Format> & left, std::common_type_t<narrow<Format>> right) { \
    return left = left symbol right;                                                                      \
  }                                                                                                       \
  template <class Format>                                                                                 \
  narrow2<Format>& operator symbol## = (narrow2<Format> & left, narrow2<Format> right) {                  \
    return left = left symbol right;                                                                      \
  }
WARPCHECK_NARROW_OPERATOR(+)
WARPCHECK_NARROW_OPERATOR(-)
WARPCHECK_NARROW_OPERATOR(*)
WARPCHECK_NARROW_OPERATOR(/)
#undef WARPCHECK_NARROW_OPERATOR

}  // namespace cuda

namespace detail {

template <>
struct number_of<cuda::narrow<half_format>> : std::integral_constant<abi::number, abi::number::half> {};
template <>
struct number_of<cuda::narrow<bfloat16_format>> : std::integral_constant<abi::number, abi::number::bfloat16> {};

}  // namespace detail
}  // namespace warpcheck

/// `name` is the type as CUDA's function names spell it.
#define WARPCHECK_NARROW_FUNCTIONS(T, T2, name)                                                          \
  inline T __float2##name(float value) { return value; }                                                 \
  inline T __float2##name##_rn(float value) { return value; }                                            \
  inline T __double2##name(double value) { return value; }                                               \
  inline T __int2##name##_rn(int value) { return value; }                                                \
  inline T __uint2##name##_rn(unsigned value) { return value; }                                          \
  inline float __##name##2float(T value) { return value; }                                               \
  inline int __##name##2int_rn(T value) { return __float2int_rn(value); }                                \
  inline int __##name##2int_rz(T value) { return __float2int_rz(value); }                                \
  inline unsigned short __##name##_as_ushort(T value) { return value.bits; }                             \
  inline short __##name##_as_short(T value) { return static_cast<short>(value.bits); }                   \
  inline T __ushort_as_##name(unsigned short bits) { return T::from_bits(bits); }                        \
  inline T __short_as_##name(short bits) { return T::from_bits(static_cast<unsigned short>(bits)); }     \
  inline T2 make_##name##2(T x, T y) { return {x, y}; }                                                  \
  inline T2 __halves2##name##2(T x, T y) { return {x, y}; }                                              \
  inline T2 __##name##2##name##2(T value) { return {value, value}; }                                     \
  inline T2 __float2##name##2_rn(float value) { return {value, value}; }                                 \
  inline T2 __floats2##name##2_rn(float x, float y) { return {x, y}; }                                   \
  inline T2 __float22##name##2_rn(float2 value) { return {value.x, value.y}; }                           \
  inline float2 __##name##22float2(T2 value) { return {value.x, value.y}; }                              \
  inline T __low2##name(T2 value) { return value.x; }                                                    \
  inline T __high2##name(T2 value) { return value.y; }                                                   \
  inline float __low2float(T2 value) { return value.x; }                                                 \
  inline float __high2float(T2 value) { return value.y; }                                                \
  inline T __hadd(T x, T y) { return x + y; }                                                            \
  inline T __hsub(T x, T y) { return x - y; }                                                            \
  inline T __hmul(T x, T y) { return x * y; }                                                            \
  inline T __hdiv(T x, T y) { return x / y; }                                                            \
  inline T __hfma(T x, T y, T z) { return __builtin_fma(x, y, z); }                                      \
  inline T __hneg(T x) { return -x; }                                                                    \
  inline T __habs(T x) { return T::from_bits(x.bits & 0x7fffU); }                                        \
  inline T __hmin(T x, T y) { return __builtin_fminf(x, y); }                                            \
  inline T __hmax(T x, T y) { return __builtin_fmaxf(x, y); }                                            \
  inline T hsqrt(T x) { return __builtin_sqrtf(x); }                                                     \
  inline T hexp(T x) { return __builtin_expf(x); }                                                       \
  inline T hlog(T x) { return __builtin_logf(x); }                                                       \
  inline T2 __hadd2(T2 x, T2 y) { return x + y; }                                                        \
  inline T2 __hsub2(T2 x, T2 y) { return x - y; }                                                        \
  inline T2 __hmul2(T2 x, T2 y) { return x * y; }                                                        \
  inline T2 __hfma2(T2 x, T2 y, T2 z) { return {__hfma(x.x, y.x, z.x), __hfma(x.y, y.y, z.y)}; }         \
  inline bool __heq(T x, T y) { return x == y; }                                                         \
  inline bool __hne(T x, T y) { return x < y || x > y; }                                                 \
  inline bool __hlt(T x, T y) { return x < y; }                                                          \
  inline bool __hle(T x, T y) { return x <= y; }                                                         \
  inline bool __hgt(T x, T y) { return x > y; }                                                          \
  inline bool __hge(T x, T y) { return x >= y; }                                                         \
  inline bool __hisnan(T x) { return __builtin_isnan(static_cast<float>(x)); }                           \
  WARPCHECK_INLINE T atomicAdd(T* address, T value) {                                                    \
    return warpcheck::detail::atomic_update(warpcheck::abi::operation::add, address, value,              \
                                            warpcheck::memory_order::relaxed, warpcheck::scope::device); \
  }                                                                                                      \
  WARPCHECK_INLINE T2 atomicAdd(T2* address, T2 value) {                                                 \
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};                           \
  }
