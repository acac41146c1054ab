// The interface between the simulator and a memory model.
#pragma once

#include <warpcheck/execution.hpp>
#include <warpcheck/memory_order.hpp>

#include <string_view>

namespace warpcheck {

/// When a load may get a value that has since been overwritten.
enum class staleness : std::uint8_t {
  never,
  by_store_buffers,  ///< while the newer stores may still wait in their threads' buffers
  by_coherence       ///< unless the load is ordered after an access to a newer value
};

/// How a model orders accesses, in the incremental form that the race check applies as a kernel runs.
struct ordering_rules {
  /// An atomic or a fence acts only on the threads in its scope. Otherwise every scope is the system's.
  bool scopes_apply = true;
  /// A warp is a scope. Otherwise it is widened to the block.
  bool warp_is_a_scope = false;
  /// Every atomic load acquires and every atomic store releases, whatever order it names.
  bool every_atomic_synchronizes = false;
  /// A volatile access is a relaxed atomic at system scope. Otherwise it is plain.
  bool volatile_is_relaxed = false;
  /// An atomic write precedes what a thread does to the same location after reading it, without any fence.
  bool observation_orders = false;
  /// A release store carries over to the same thread's later relaxed stores to that location.
  bool release_covers_later_stores = false;
  /// A seq_cst access is a seq_cst fence, and then an access that only acquires.
  bool seq_cst_is_a_fence = false;
  /// The axioms use `execution::fence_order`, so the explorer has to try each.
  bool orders_fences = false;
  staleness stale_loads = staleness::by_coherence;

  [[nodiscard]] constexpr scope effective(scope named) const {
    return !scopes_apply ? scope::system : named == scope::warp && !warp_is_a_scope ? scope::block : named;
  }
};

struct model {
  std::string_view name;
  ordering_rules rules;
  /// The reference, which `explore` and `litmus` use.
  void (*axioms)(const execution&, judgement&);
};

}  // namespace warpcheck
