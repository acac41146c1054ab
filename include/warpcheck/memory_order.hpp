#pragma once

#include <warpcheck/detail/target.hpp>

#include <cstdint>

namespace warpcheck {

enum class memory_order : std::uint8_t { relaxed, acquire, release, acq_rel, seq_cst };

/// The threads that an atomic is atomic to, and that a fence orders for. NVIDIA GPUs widen `warp` to `block`.
enum class scope : std::uint8_t { warp, block, device, system };

namespace detail {

/// From the numbers of the compiler's built-ins, above which it may add flags. `consume` counts as `acquire`.
constexpr memory_order order_of_builtin(int order) {
  return static_cast<memory_order>(order % 8 < 2 ? order % 8 : order % 8 - 1);
}

// A load cannot release and a store cannot acquire: each keeps its own half of an order.
WARPCHECK_ANYWHERE constexpr memory_order order_for_load(memory_order order) {
  return order == memory_order::acq_rel   ? memory_order::acquire
         : order == memory_order::release ? memory_order::relaxed
                                          : order;
}

WARPCHECK_ANYWHERE constexpr memory_order order_for_store(memory_order order) {
  return order == memory_order::acq_rel   ? memory_order::release
         : order == memory_order::acquire ? memory_order::relaxed
                                          : order;
}

}  // namespace detail
}  // namespace warpcheck
