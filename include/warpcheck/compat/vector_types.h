#pragma once

#include "host_defines.h"

#define WARPCHECK_VECTORS(name, T)                                                \
  struct name##1 { T x; };                                                        \
  struct __align__(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                  \
  struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  typedef struct name##1 name##1;                                                 \
  typedef struct name##2 name##2;                                                 \
  typedef struct name##3 name##3;                                                 \
  typedef struct name##4 name##4;                                                 \
  static inline name##1 make_##name##1(T x) {                                     \
    name##1 made = {x};                                                           \
    return made;                                                                  \
  }                                                                               \
  static inline name##2 make_##name##2(T x, T y) {                                \
    name##2 made = {x, y};                                                        \
    return made;                                                                  \
  }                                                                               \
  static inline name##3 make_##name##3(T x, T y, T z) {                           \
    name##3 made = {x, y, z};                                                     \
    return made;                                                                  \
  }                                                                               \
  static inline name##4 make_##name##4(T x, T y, T z, T w) {                      \
    name##4 made = {x, y, z, w};                                                  \
    return made;                                                                  \
  }

WARPCHECK_VECTORS(char, signed char)
WARPCHECK_VECTORS(uchar, unsigned char)
WARPCHECK_VECTORS(short, short)
WARPCHECK_VECTORS(ushort, unsigned short)
WARPCHECK_VECTORS(int, int)
WARPCHECK_VECTORS(uint, unsigned)
WARPCHECK_VECTORS(long, long)
WARPCHECK_VECTORS(ulong, unsigned long)
WARPCHECK_VECTORS(longlong, long long)
WARPCHECK_VECTORS(ulonglong, unsigned long long)
WARPCHECK_VECTORS(float, float)
WARPCHECK_VECTORS(double, double)
#undef WARPCHECK_VECTORS

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1) : x(width), y(height), z(depth) {}
  constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;
