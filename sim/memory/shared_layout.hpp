#pragma once

#include <warpcheck/detail/abi.hpp>

#include <array>
#include <atomic>
#include <mutex>
#include <optional>
#include <span>

#include "sim/memory/allocations.hpp"

namespace warpcheck::sim {

/// Where a launch's shared variables lie within each block's slot. A variable is placed when a thread first names it.
class SharedLayout {
 public:
  struct Placement {
    const abi::shared_variable* variable;  ///< null for the dynamic allocation
    Allocation extent;                     ///< relative to the slot
  };

  explicit SharedLayout(std::size_t dynamic_bytes) : dynamic_bytes_(dynamic_bytes) {}

  /// Empty once the slot is full.
  std::optional<Offset> place(const abi::shared_variable* variable, Pc declared_at) {
    const abi::shared_variable* key = variable->size == 0 ? nullptr : variable;
    for (const Placement& placed : placements()) {
      if (placed.variable == key) return placed.extent.offset;
    }
    return add(key, variable->name, declared_at);
  }

  [[nodiscard]] std::span<const Placement> placements() const {
    const std::size_t count = count_.load(std::memory_order_acquire);
    return {count == 0 ? nullptr : placements_.data(), count};
  }
  /// The variable that holds the offset within a slot, or lies closest to it.
  [[nodiscard]] const Allocation* nearest(Offset within_slot) const;
  [[nodiscard]] std::size_t static_bytes() const { return static_bytes_.load(std::memory_order_relaxed); }
  [[nodiscard]] std::size_t total_bytes() const { return static_bytes() + dynamic_bytes_; }

  static constexpr std::size_t kMaxVariables = 128;

 private:
  std::optional<Offset> add(const abi::shared_variable* key, const char* name, Pc declared_at);

  std::size_t dynamic_bytes_;
  std::atomic<std::size_t> static_bytes_{0};
  std::mutex mutex_;
  std::atomic<std::size_t> count_{0};
  /// Readers take no lock, so the storage never moves once it holds anything.
  std::vector<Placement> placements_;
};

}  // namespace warpcheck::sim
