// Atomics and warp functions on AMD GPUs, through Clang's scoped built-ins.
#pragma once

namespace warpcheck::detail {

WARPCHECK_INLINE constexpr int builtin_order(memory_order order) {
  return order == memory_order::relaxed ? __ATOMIC_RELAXED : static_cast<int>(order) + 1;
}
WARPCHECK_INLINE constexpr int builtin_scope(scope reach) {
  return __HIP_MEMORY_SCOPE_WAVEFRONT + static_cast<int>(reach);
}

// This built-in takes its order and its scope only as literals.
#define WARPCHECK_FENCE(how)                                           \
  if (reach == scope::warp) __builtin_amdgcn_fence(how, "wavefront");  \
  if (reach == scope::block) __builtin_amdgcn_fence(how, "workgroup"); \
  if (reach == scope::device) __builtin_amdgcn_fence(how, "agent");    \
  if (reach == scope::system) __builtin_amdgcn_fence(how, "");

WARPCHECK_PRIMITIVE void fence(memory_order order, scope reach) {
  switch (order) {
    case memory_order::acquire: WARPCHECK_FENCE(__ATOMIC_ACQUIRE) break;
    case memory_order::release: WARPCHECK_FENCE(__ATOMIC_RELEASE) break;
    case memory_order::acq_rel: WARPCHECK_FENCE(__ATOMIC_ACQ_REL) break;
    case memory_order::seq_cst: WARPCHECK_FENCE(__ATOMIC_SEQ_CST) break;
    default: break;
  }
}
#undef WARPCHECK_FENCE

/// Clang 15 drops the order of its built-ins for `inc` and `dec`, so fences give it.
WARPCHECK_PRIMITIVE unsigned count(abi::operation op, unsigned* address, unsigned bound, memory_order order,
                                   scope reach) {
  if (order >= memory_order::release) fence(memory_order::release, reach);
  const unsigned found = op == abi::operation::inc ? atomicInc(address, bound) : atomicDec(address, bound);
  if (order == memory_order::acquire || order >= memory_order::acq_rel) fence(memory_order::acquire, reach);
  return found;
}

template <class T>
WARPCHECK_PRIMITIVE T atomic_read(const T* address, memory_order order, scope reach) {
  return from_bits<T>(__hip_atomic_load(reinterpret_cast<const word_of_size<sizeof(T)>*>(address), builtin_order(order),
                                        builtin_scope(reach)));
}

template <class T>
WARPCHECK_PRIMITIVE void atomic_write(T* address, T value, memory_order order, scope reach) {
  __hip_atomic_store(reinterpret_cast<word_of_size<sizeof(T)>*>(address), to_bits(value), builtin_order(order),
                     builtin_scope(reach));
}

template <class T>
WARPCHECK_PRIMITIVE T atomic_swap_if(T* address, T expected, T desired, memory_order order, memory_order on_failure,
                                     scope reach) {
  using word = word_of_size<sizeof(T)>;
  auto found = static_cast<word>(to_bits(expected));
  __hip_atomic_compare_exchange_strong(reinterpret_cast<word*>(address), &found, to_bits(desired), builtin_order(order),
                                       builtin_order(on_failure), builtin_scope(reach));
  return from_bits<T>(found);
}

template <class T>
WARPCHECK_PRIMITIVE T native_update(abi::operation op, T* address, T operand, memory_order order, scope reach) {
  const int how = builtin_order(order);
  const int within = builtin_scope(reach);
  if (op == abi::operation::add) return __hip_atomic_fetch_add(address, operand, how, within);
  if constexpr (std::is_integral_v<T>) {
    if (op == abi::operation::min) return __hip_atomic_fetch_min(address, operand, how, within);
    if (op == abi::operation::max) return __hip_atomic_fetch_max(address, operand, how, within);
    if (op == abi::operation::bit_and) return __hip_atomic_fetch_and(address, operand, how, within);
    if (op == abi::operation::bit_or) return __hip_atomic_fetch_or(address, operand, how, within);
    if (op == abi::operation::bit_xor) return __hip_atomic_fetch_xor(address, operand, how, within);
  }
  if constexpr (std::is_same_v<T, unsigned>) {
    if (op == abi::operation::inc || op == abi::operation::dec) return count(op, address, operand, order, reach);
  }
  return from_bits<T>(
      __hip_atomic_exchange(reinterpret_cast<word_of_size<sizeof(T)>*>(address), to_bits(operand), how, within));
}

WARPCHECK_PRIMITIVE unsigned warp_size() { return warpSize; }

// The lanes of a wave run in lock step, so those that take part are those that are here.
WARPCHECK_PRIMITIVE void warp_barrier(abi::lane_mask /*lanes*/) {
  fence(memory_order::release, scope::warp);
  __builtin_amdgcn_wave_barrier();
  fence(memory_order::acquire, scope::warp);
}
WARPCHECK_PRIMITIVE abi::lane_mask ballot(abi::lane_mask lanes, bool vote) { return __ballot(vote ? 1 : 0) & lanes; }

template <class Word>
WARPCHECK_PRIMITIVE Word shuffle_word(abi::warp_operation op, abi::lane_mask /*lanes*/, Word value, unsigned argument,
                                      int width) {
  switch (op) {
    case abi::warp_operation::shuffle_up: return __shfl_up(value, argument, width);
    case abi::warp_operation::shuffle_down: return __shfl_down(value, argument, width);
    case abi::warp_operation::shuffle_xor: return __shfl_xor(value, static_cast<int>(argument), width);
    default: return __shfl(value, static_cast<int>(argument), width);
  }
}

}  // namespace warpcheck::detail
