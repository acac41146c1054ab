// Integer intrinsics, conversions, cache hints and the other small things that device code takes for granted.
#pragma once

#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <warpcheck/detail/sim_atomic.hpp>

#include <new>

WARPCHECK_INLINE long long clock64() { return static_cast<long long>(warpcheck::abi::cycles()); }
WARPCHECK_INLINE void __nanosleep(unsigned /*nanoseconds*/) {}
WARPCHECK_INLINE void __trap() { warpcheck::abi::trap("__trap()"); }
WARPCHECK_INLINE void __brkpt() { warpcheck::abi::trap("__brkpt()"); }
#ifndef __clang__
WARPCHECK_INLINE void __builtin_assume(bool /*condition*/) {}
#endif

// A cache hint makes no access atomic.
#define WARPCHECK_LOAD(name)                  \
  template <class T>                          \
  WARPCHECK_INLINE T name(const T* address) { \
    T value = *address;                       \
    return value;                             \
  }
#define WARPCHECK_STORE(name)                                           \
  template <class T>                                                    \
  WARPCHECK_INLINE void name(T* address, std::common_type_t<T> value) { \
    *address = value;                                                   \
  }
WARPCHECK_LOAD(__ldg)
WARPCHECK_LOAD(__ldca)
WARPCHECK_LOAD(__ldcg)
WARPCHECK_LOAD(__ldcs)
WARPCHECK_LOAD(__ldlu)
WARPCHECK_LOAD(__ldcv)
WARPCHECK_STORE(__stwb)
WARPCHECK_STORE(__stcg)
WARPCHECK_STORE(__stcs)
WARPCHECK_STORE(__stwt)
#undef WARPCHECK_LOAD
#undef WARPCHECK_STORE

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __ffsll(long long bits) { return __builtin_ffsll(bits); }
inline int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(static_cast<unsigned>(bits)); }
inline int __clzll(long long bits) { return bits == 0 ? 64 : __builtin_clzll(static_cast<unsigned long long>(bits)); }
inline unsigned long long __brevll(unsigned long long bits) {
  unsigned long long reversed = 0;
  for (int bit = 0; bit < 64; ++bit, bits >>= 1) reversed = reversed << 1 | (bits & 1);
  return reversed;
}
inline unsigned __brev(unsigned bits) { return static_cast<unsigned>(__brevll(bits) >> 32); }

/// The place of the `offset`th set bit, counting from `base` upward or, if negative, downward.
inline unsigned __fns(unsigned bits, unsigned base, int offset) {
  if (offset == 0) return (bits >> base & 1) != 0 ? base : UINT_MAX;
  const int step = offset > 0 ? 1 : -1;
  for (unsigned place = base; place < 32; place += step) {
    offset -= (bits >> place & 1) != 0 ? step : 0;
    if (offset == 0) return place;
  }
  return UINT_MAX;
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const unsigned long long bytes = static_cast<unsigned long long>(high) << 32 | low;
  unsigned result = 0;
  for (unsigned index = 0; index < 4; ++index) result |= (bytes >> 8 * (selector >> 4 * index & 7) & 0xff) << 8 * index;
  return result;
}

inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((static_cast<unsigned long long>(high) << 32 | low) >> (shift < 32 ? shift : 32));
}
inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift < 32 ? 32 - shift : 0);
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift & 31);
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift & 31);
}

inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
inline int __mul24(int x, int y) {
  return (((x & 0xffffff) ^ 0x800000) - 0x800000) * (((y & 0xffffff) ^ 0x800000) - 0x800000);
}
inline int __mulhi(int x, int y) { return static_cast<int>(static_cast<long long>(x) * y >> 32); }
inline unsigned __umulhi(unsigned x, unsigned y) {
  return static_cast<unsigned>(static_cast<unsigned long long>(x) * y >> 32);
}
inline long long __mul64hi(long long x, long long y) {
  return static_cast<long long>(static_cast<__int128_t>(x) * y >> 64);
}
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return static_cast<unsigned long long>(static_cast<__uint128_t>(x) * y >> 64);
}
inline unsigned __sad(int x, int y, unsigned sum) { return sum + static_cast<unsigned>(x < y ? y - x : x - y); }
inline unsigned __usad(unsigned x, unsigned y, unsigned sum) { return sum + (x < y ? y - x : x - y); }
inline int __hadd(int x, int y) { return static_cast<int>((static_cast<long long>(x) + y) >> 1); }
inline int __rhadd(int x, int y) { return static_cast<int>((static_cast<long long>(x) + y + 1) >> 1); }
inline unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
inline unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }

inline int __float_as_int(float value) { return __builtin_bit_cast(int, value); }
inline unsigned __float_as_uint(float value) { return __builtin_bit_cast(unsigned, value); }
inline float __int_as_float(int bits) { return __builtin_bit_cast(float, bits); }
inline float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }
inline long long __double_as_longlong(double value) { return __builtin_bit_cast(long long, value); }
inline double __longlong_as_double(long long bits) { return __builtin_bit_cast(double, bits); }
inline int __double2hiint(double value) { return static_cast<int>(__double_as_longlong(value) >> 32); }
inline int __double2loint(double value) { return static_cast<int>(__double_as_longlong(value)); }
inline double __hiloint2double(int high, int low) {
  return __builtin_bit_cast(double, static_cast<unsigned long long>(high) << 32 | static_cast<unsigned>(low));
}

// A GPU saturates, and turns NaN into 0, or for a 64-bit or double conversion into the top bit alone.
#define WARPCHECK_ROUND(name, From, To, lowest, highest, round)                                                        \
  inline To name(From value) {                                                                                         \
    const double rounded = __builtin_##round(value);                                                                   \
    if (rounded != rounded) return sizeof(To) + sizeof(From) == 8 ? 0 : static_cast<To>(1ULL << (8 * sizeof(To) - 1)); \
    return rounded <= static_cast<double>(lowest)    ? lowest                                                          \
           : rounded >= static_cast<double>(highest) ? highest                                                         \
                                                     : static_cast<To>(rounded);                                       \
  }
#define WARPCHECK_CONVERT(real, name, To, lowest, highest)                  \
  WARPCHECK_ROUND(__##real##2##name##_rn, real, To, lowest, highest, rint)  \
  WARPCHECK_ROUND(__##real##2##name##_rz, real, To, lowest, highest, trunc) \
  WARPCHECK_ROUND(__##real##2##name##_ru, real, To, lowest, highest, ceil)  \
  WARPCHECK_ROUND(__##real##2##name##_rd, real, To, lowest, highest, floor) \
  inline real __##name##2##real##_rn(To value) { return static_cast<real>(value); }
#define WARPCHECK_CONVERSIONS(real)                            \
  WARPCHECK_CONVERT(real, int, int, INT_MIN, INT_MAX)          \
  WARPCHECK_CONVERT(real, uint, unsigned, 0U, UINT_MAX)        \
  WARPCHECK_CONVERT(real, ll, long long, LLONG_MIN, LLONG_MAX) \
  WARPCHECK_CONVERT(real, ull, unsigned long long, 0ULL, ULLONG_MAX)
WARPCHECK_CONVERSIONS(float)
WARPCHECK_CONVERSIONS(double)
#undef WARPCHECK_CONVERSIONS
#undef WARPCHECK_CONVERT
#undef WARPCHECK_ROUND
inline float __double2float_rn(double value) { return static_cast<float>(value); }
