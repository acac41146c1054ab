// A kernel for each operation, type, order and scope, named after all four. The tests read what they compile to.
#include <cstdint>
#include <warpcheck/atomic.hpp>

using s32 = std::int32_t;
using u32 = std::uint32_t;
using s64 = std::int64_t;
using u64 = std::uint64_t;
using f32 = float;
using f64 = double;

#define IN_SCOPE(op, T, order, reach, ...)                                        \
  extern "C" __global__ void op##__##T##__##order##__##reach(T* cells, T value) { \
    constexpr auto how = warpcheck::memory_order::order;                          \
    constexpr auto within = warpcheck::scope::reach;                              \
    T& cell = cells[threadIdx.x];                                                 \
    __VA_ARGS__;                                                                  \
  }
#define IN_ORDER(op, T, order, ...)          \
  IN_SCOPE(op, T, order, warp, __VA_ARGS__)  \
  IN_SCOPE(op, T, order, block, __VA_ARGS__) \
  IN_SCOPE(op, T, order, device, __VA_ARGS__) IN_SCOPE(op, T, order, system, __VA_ARGS__)
#define KERNELS(op, T, ...)             \
  IN_ORDER(op, T, relaxed, __VA_ARGS__) \
  IN_ORDER(op, T, acquire, __VA_ARGS__) \
  IN_ORDER(op, T, release, __VA_ARGS__) IN_ORDER(op, T, acq_rel, __VA_ARGS__) IN_ORDER(op, T, seq_cst, __VA_ARGS__)
#define UPDATE(op, T) KERNELS(op, T, cells[1024 + threadIdx.x] = warpcheck::atomic_##op(cell, value, how, within))
#define NUMBER(T)                                                                                 \
  KERNELS(load, T, cells[1024 + threadIdx.x] = warpcheck::atomic_load(cell, how, within))         \
  KERNELS(store, T, warpcheck::atomic_store(cell, value, how, within))                            \
  KERNELS(cas, T, cells[1024 + threadIdx.x] = warpcheck::atomic_cas(cell, 1, value, how, within)) \
  UPDATE(exchange, T) UPDATE(add, T) UPDATE(sub, T) UPDATE(min, T) UPDATE(max, T)
// `and`, `or` and `xor` are operators, and cannot be pasted.
#define BITWISE(op, function, T) \
  KERNELS(op, T, cells[1024 + threadIdx.x] = warpcheck::function(cell, value, how, within))
#define INTEGER(T) \
  NUMBER(T) BITWISE(bit_and, atomic_and, T) BITWISE(bit_or, atomic_or, T) BITWISE(bit_xor, atomic_xor, T)

INTEGER(s32)
INTEGER(u32)
INTEGER(s64)
INTEGER(u64)
NUMBER(f32)
NUMBER(f64)
UPDATE(inc, u32)
UPDATE(dec, u32)
KERNELS(fence, u32, const u32 before = cell; cell = value; warpcheck::atomic_fence(how, within);
        cells[1024] = before + cells[value])
