// Device maths, by the host's library. The fast approximations are computed to full precision.
#pragma once

#include <math.h>

#include <warpcheck/detail/abi.hpp>

#include <type_traits>

/// For what a GPU computes to within a few units in the last place.
template <class Real>
Real warpcheck_rough(Real value) {
  return static_cast<Real>(warpcheck::abi::approximate(value, sizeof(Real) == 4 ? 1e-6 : 2e-15, 0));
}
/// For the fast intrinsics.
inline float warpcheck_fast(float value) { return static_cast<float>(warpcheck::abi::approximate(value, 1e-5, 1e-6)); }

#define WARPCHECK_EXTREMES(Left, Right)                                \
  inline auto min(Left x, Right y) { return y < x || x != x ? y : x; } \
  inline auto max(Left x, Right y) { return x < y || x != x ? y : x; }
#define WARPCHECK_EXTREMES_OF_PAIR(One, Other) \
  WARPCHECK_EXTREMES(One, One)                 \
  WARPCHECK_EXTREMES(One, Other) WARPCHECK_EXTREMES(Other, One) WARPCHECK_EXTREMES(Other, Other)
WARPCHECK_EXTREMES_OF_PAIR(int, unsigned)
WARPCHECK_EXTREMES_OF_PAIR(long, unsigned long)
WARPCHECK_EXTREMES_OF_PAIR(long long, unsigned long long)
WARPCHECK_EXTREMES_OF_PAIR(float, double)
#undef WARPCHECK_EXTREMES_OF_PAIR
#undef WARPCHECK_EXTREMES
inline unsigned umin(unsigned x, unsigned y) { return min(x, y); }
inline unsigned umax(unsigned x, unsigned y) { return max(x, y); }
inline long long llmin(long long x, long long y) { return min(x, y); }
inline long long llmax(long long x, long long y) { return max(x, y); }
inline unsigned long long ullmin(unsigned long long x, unsigned long long y) { return min(x, y); }
inline unsigned long long ullmax(unsigned long long x, unsigned long long y) { return max(x, y); }

// Templates, so that they give way to a C library, or a program, that has these functions itself.
#define WARPCHECK_UNARY(name, expression)                                     \
  template <class = void>                                                     \
  double name(double x) {                                                     \
    return expression;                                                        \
  }                                                                           \
  template <class = void>                                                     \
  float name##f(float x) {                                                    \
    return warpcheck_rough(static_cast<float>(name(static_cast<double>(x)))); \
  }                                                                           \
  template <class T, class = std::enable_if_t<std::is_same<T, float>::value>> \
  float name(T x) {                                                           \
    return name##f(x);                                                        \
  }
WARPCHECK_UNARY(rsqrt, warpcheck_rough(1 / sqrt(x)))
WARPCHECK_UNARY(rcbrt, 1 / cbrt(x))
WARPCHECK_UNARY(sinpi, x == rint(x) ? 0 * x : sin(M_PI * fmod(x, 2)))
WARPCHECK_UNARY(cospi, sinpi(fmod(fabs(x), 2) + 0.5))
WARPCHECK_UNARY(normcdf, erfc(-x* M_SQRT1_2) / 2)
#undef WARPCHECK_UNARY

// The C library's own would write through the pointers unseen.
inline void warpcheck_sincos(double x, double* sine, double* cosine) {
  *sine = sin(x);
  *cosine = cos(x);
}
inline void warpcheck_sincos(float x, float* sine, float* cosine) {
  *sine = sinf(x);
  *cosine = cosf(x);
}
#define sincos warpcheck_sincos
#define sincosf warpcheck_sincos
inline void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}

inline float norm3df(float x, float y, float z) { return hypotf(hypotf(x, y), z); }
inline float rnorm3df(float x, float y, float z) { return 1 / norm3df(x, y, z); }
inline float rhypotf(float x, float y) { return 1 / hypotf(x, y); }
inline float fdividef(float x, float y) { return x / y; }
inline float __fdividef(float x, float y) { return warpcheck_rough(x / y); }
inline float __saturatef(float x) { return x >= 1 ? 1 : x > 0 ? x : 0; }
inline float __frsqrt_rn(float x) { return rsqrtf(x); }
inline float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
inline double __fma_rn(double x, double y, double z) { return fma(x, y, z); }

#define WARPCHECK_ARITHMETIC(prefix, T)                   \
  inline T __##prefix##add_rn(T x, T y) { return x + y; } \
  inline T __##prefix##sub_rn(T x, T y) { return x - y; } \
  inline T __##prefix##mul_rn(T x, T y) { return x * y; } \
  inline T __##prefix##div_rn(T x, T y) { return x / y; } \
  inline T __##prefix##rcp_rn(T x) { return 1 / x; }      \
  inline T __##prefix##sqrt_rn(T x) { return sqrt(x); }
WARPCHECK_ARITHMETIC(f, float)
WARPCHECK_ARITHMETIC(d, double)
#undef WARPCHECK_ARITHMETIC

inline void warpcheck_fast_sincos(float x, float* sine, float* cosine) {
  *sine = warpcheck_fast(sinf(x));
  *cosine = warpcheck_fast(cosf(x));
}

// Macros, because glibc declares these names and does not export them.
#define __sinf(...) warpcheck_fast(::sinf(__VA_ARGS__))
#define __cosf(...) warpcheck_fast(::cosf(__VA_ARGS__))
#define __tanf(...) warpcheck_fast(::tanf(__VA_ARGS__))
#define __expf(...) warpcheck_fast(::expf(__VA_ARGS__))
#define __exp10f(...) warpcheck_fast(::exp10f(__VA_ARGS__))
#define __logf(...) warpcheck_fast(::logf(__VA_ARGS__))
#define __log2f(...) warpcheck_fast(::log2f(__VA_ARGS__))
#define __log10f(...) warpcheck_fast(::log10f(__VA_ARGS__))
#define __powf(...) warpcheck_fast(::powf(__VA_ARGS__))
#define __sincosf ::warpcheck_fast_sincos
