// Atomics and warp functions as PTX for sm_70 and later. Orders and scopes are constants once a call is inlined, so
// each function leaves one instruction, after a `fence.sc` if it is seq_cst.
#pragma once

namespace warpcheck::detail {

// `EMIT` gets the qualifiers as a string. PTX has no scope narrower than a block.
#define WARPCHECK_BY_SCOPE(EMIT, semantics, ...) \
  if (reach == scope::system) {                  \
    EMIT(semantics ".sys", __VA_ARGS__);         \
  } else if (reach == scope::device) {           \
    EMIT(semantics ".gpu", __VA_ARGS__);         \
  } else {                                       \
    EMIT(semantics ".cta", __VA_ARGS__);         \
  }
#define WARPCHECK_BY_ORDER(EMIT, ...)                 \
  if (order == memory_order::relaxed) {               \
    WARPCHECK_BY_SCOPE(EMIT, ".relaxed", __VA_ARGS__) \
  } else if (order == memory_order::release) {        \
    WARPCHECK_BY_SCOPE(EMIT, ".release", __VA_ARGS__) \
  } else if (order == memory_order::acq_rel) {        \
    WARPCHECK_BY_SCOPE(EMIT, ".acq_rel", __VA_ARGS__) \
  } else {                                            \
    WARPCHECK_BY_SCOPE(EMIT, ".acquire", __VA_ARGS__) \
  }

#define WARPCHECK_FENCE(how, unused) asm volatile("fence" how ";" ::: "memory")
#define WARPCHECK_LOAD(how, type, R) asm volatile("ld" how type " %0, [%1];" : "=" R(found) : "l"(address) : "memory")
#define WARPCHECK_STORE(how, type, R) asm volatile("st" how type " [%0], %1;" ::"l"(address), R(value) : "memory")
#define WARPCHECK_ATOM(how, what, R) \
  asm volatile("atom" how what " %0, [%1], %2;" : "=" R(found) : "l"(address), R(value) : "memory")
#define WARPCHECK_CAS(how, type, R)                        \
  asm volatile("atom" how ".cas" type " %0, [%1], %2, %3;" \
               : "=" R(found)                              \
               : "l"(address), R(expected), R(value)       \
               : "memory")

WARPCHECK_PRIMITIVE void fence(memory_order order, scope reach) {
  if (order == memory_order::seq_cst) {
    WARPCHECK_BY_SCOPE(WARPCHECK_FENCE, ".sc", )
  } else if (order != memory_order::relaxed) {
    WARPCHECK_BY_SCOPE(WARPCHECK_FENCE, ".acq_rel", )
  }
}

// A relaxed update goes through CUDA's own function, for which the compiler knows the address space and can merge the
// updates of a warp.
#define WARPCHECK_UPDATE(function, what, R)                             \
  if (order == memory_order::relaxed) {                                 \
    return reach == scope::system   ? function##_system(address, value) \
           : reach == scope::device ? function(address, value)          \
                                    : function##_block(address, value); \
  }                                                                     \
  WARPCHECK_BY_ORDER(WARPCHECK_ATOM, what, R)                           \
  return found;

#define WARPCHECK_NATIVE(Unsigned, Signed, Real, bits, R, F)                                                         \
  WARPCHECK_PRIMITIVE Unsigned ptx_load(const Unsigned* address, memory_order order, scope reach) {                  \
    Unsigned found = 0;                                                                                              \
    if (order == memory_order::relaxed) {                                                                            \
      WARPCHECK_BY_SCOPE(WARPCHECK_LOAD, ".relaxed", ".b" bits, R)                                                   \
    } else {                                                                                                         \
      WARPCHECK_BY_SCOPE(WARPCHECK_LOAD, ".acquire", ".b" bits, R)                                                   \
    }                                                                                                                \
    return found;                                                                                                    \
  }                                                                                                                  \
  WARPCHECK_PRIMITIVE void ptx_store(Unsigned* address, Unsigned value, memory_order order, scope reach) {           \
    if (order == memory_order::release) {                                                                            \
      WARPCHECK_BY_SCOPE(WARPCHECK_STORE, ".release", ".b" bits, R)                                                  \
    } else {                                                                                                         \
      WARPCHECK_BY_SCOPE(WARPCHECK_STORE, ".relaxed", ".b" bits, R)                                                  \
    }                                                                                                                \
  }                                                                                                                  \
  WARPCHECK_PRIMITIVE Unsigned ptx_swap_if(Unsigned* address, Unsigned expected, Unsigned value, memory_order order, \
                                           scope reach) {                                                            \
    if (order == memory_order::relaxed) {                                                                            \
      return reach == scope::system   ? atomicCAS_system(address, expected, value)                                   \
             : reach == scope::device ? atomicCAS(address, expected, value)                                          \
                                      : atomicCAS_block(address, expected, value);                                   \
    }                                                                                                                \
    Unsigned found = 0;                                                                                              \
    WARPCHECK_BY_ORDER(WARPCHECK_CAS, ".b" bits, R)                                                                  \
    return found;                                                                                                    \
  }                                                                                                                  \
  WARPCHECK_PRIMITIVE Unsigned ptx_update(abi::operation op, Unsigned* address, Unsigned value, memory_order order,  \
                                          scope reach) {                                                             \
    Unsigned found = 0;                                                                                              \
    switch (op) {                                                                                                    \
      case abi::operation::add: WARPCHECK_UPDATE(atomicAdd, ".add.u" bits, R)                                        \
      case abi::operation::min: WARPCHECK_UPDATE(atomicMin, ".min.u" bits, R)                                        \
      case abi::operation::max: WARPCHECK_UPDATE(atomicMax, ".max.u" bits, R)                                        \
      case abi::operation::bit_and: WARPCHECK_UPDATE(atomicAnd, ".and.b" bits, R)                                    \
      case abi::operation::bit_or: WARPCHECK_UPDATE(atomicOr, ".or.b" bits, R)                                       \
      case abi::operation::bit_xor: WARPCHECK_UPDATE(atomicXor, ".xor.b" bits, R)                                    \
      default: WARPCHECK_UPDATE(atomicExch, ".exch.b" bits, R)                                                       \
    }                                                                                                                \
  }                                                                                                                  \
  WARPCHECK_PRIMITIVE Signed ptx_update(abi::operation op, Signed* address, Signed value, memory_order order,        \
                                        scope reach) {                                                               \
    Signed found = 0;                                                                                                \
    if (op == abi::operation::min) {                                                                                 \
      WARPCHECK_UPDATE(atomicMin, ".min.s" bits, R)                                                                  \
    }                                                                                                                \
    WARPCHECK_UPDATE(atomicMax, ".max.s" bits, R)                                                                    \
  }                                                                                                                  \
  WARPCHECK_PRIMITIVE Real ptx_add(Real* address, Real value, memory_order order, scope reach) {                     \
    Real found = 0;                                                                                                  \
    WARPCHECK_UPDATE(atomicAdd, ".add.f" bits, F)                                                                    \
  }
// NOLINTBEGIN(readability-function-cognitive-complexity, readability-non-const-parameter): one branch is left of each
WARPCHECK_NATIVE(unsigned, int, float, "32", "r", "f")
WARPCHECK_NATIVE(unsigned long long, long long, double, "64", "l", "d")

WARPCHECK_PRIMITIVE unsigned ptx_count(abi::operation op, unsigned* address, unsigned value, memory_order order,
                                       scope reach) {
  unsigned found = 0;
  if (op == abi::operation::inc) {
    WARPCHECK_UPDATE(atomicInc, ".inc.u32", "r")
  }
  WARPCHECK_UPDATE(atomicDec, ".dec.u32", "r")
}
// NOLINTEND(readability-function-cognitive-complexity, readability-non-const-parameter)

#undef WARPCHECK_NATIVE
#undef WARPCHECK_UPDATE
#undef WARPCHECK_CAS
#undef WARPCHECK_ATOM
#undef WARPCHECK_STORE
#undef WARPCHECK_LOAD
#undef WARPCHECK_FENCE
#undef WARPCHECK_BY_ORDER
#undef WARPCHECK_BY_SCOPE

template <class T>
using ptx_word = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;

WARPCHECK_PRIMITIVE void fence_if_seq_cst(memory_order order, scope reach) {
  if (order == memory_order::seq_cst) fence(order, reach);
}

template <class T>
WARPCHECK_PRIMITIVE T atomic_read(const T* address, memory_order order, scope reach) {
  fence_if_seq_cst(order, reach);
  return from_bits<T>(ptx_load(reinterpret_cast<const ptx_word<T>*>(address), order, reach));
}

template <class T>
WARPCHECK_PRIMITIVE void atomic_write(T* address, T value, memory_order order, scope reach) {
  fence_if_seq_cst(order, reach);
  ptx_store(reinterpret_cast<ptx_word<T>*>(address), to_bits(value), order, reach);
}

template <class T>
WARPCHECK_PRIMITIVE T atomic_swap_if(T* address, T expected, T desired, memory_order order, memory_order /*on_failure*/,
                                     scope reach) {
  fence_if_seq_cst(order, reach);
  return from_bits<T>(
      ptx_swap_if(reinterpret_cast<ptx_word<T>*>(address), to_bits(expected), to_bits(desired), order, reach));
}

template <class T>
WARPCHECK_PRIMITIVE T native_update(abi::operation op, T* address, T operand, memory_order order, scope reach) {
  using word = ptx_word<T>;
  fence_if_seq_cst(order, reach);
  if constexpr (std::is_floating_point_v<T>) {
    if (op == abi::operation::add) return ptx_add(address, operand, order, reach);
  } else if constexpr (std::is_signed_v<T>) {
    using number = std::make_signed_t<word>;
    if (op == abi::operation::min || op == abi::operation::max)
      return ptx_update(op, reinterpret_cast<number*>(address), number{operand}, order, reach);
  } else if constexpr (sizeof(T) == 4) {
    if (op == abi::operation::inc || op == abi::operation::dec)
      return ptx_count(op, reinterpret_cast<word*>(address), operand, order, reach);
  }
  return from_bits<T>(
      ptx_update(op, reinterpret_cast<word*>(address), static_cast<word>(to_bits(operand)), order, reach));
}

WARPCHECK_PRIMITIVE unsigned warp_size() { return 32; }
WARPCHECK_PRIMITIVE void warp_barrier(abi::lane_mask lanes) { __syncwarp(static_cast<unsigned>(lanes)); }
WARPCHECK_PRIMITIVE abi::lane_mask ballot(abi::lane_mask lanes, bool vote) {
  return __ballot_sync(static_cast<unsigned>(lanes), vote ? 1 : 0);
}

template <class Word>
WARPCHECK_PRIMITIVE Word shuffle_word(abi::warp_operation op, abi::lane_mask lanes, Word value, unsigned argument,
                                      int width) {
  const auto mask = static_cast<unsigned>(lanes);
  switch (op) {
    case abi::warp_operation::shuffle_up: return __shfl_up_sync(mask, value, argument, width);
    case abi::warp_operation::shuffle_down: return __shfl_down_sync(mask, value, argument, width);
    case abi::warp_operation::shuffle_xor: return __shfl_xor_sync(mask, value, static_cast<int>(argument), width);
    default: return __shfl_sync(mask, value, static_cast<int>(argument), width);
  }
}

}  // namespace warpcheck::detail
