#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <shared_mutex>
#include <string>

#include "sim/memory/arena.hpp"
#include "sim/platform/call_stack.hpp"

namespace warpcheck::sim {

enum class MemoryKind : std::uint8_t { device, device_heap, managed, pinned, variable, constant, shared };

struct Allocation {
  Offset offset = 0;
  std::size_t size = 0;
  MemoryKind kind = MemoryKind::device;
  const char* name = nullptr;  ///< of a variable
  CallStack allocated_at{};
  std::optional<CallStack> freed_at;
  std::uint64_t number = 0;  ///< counts from 1 the buffers that the host allocates, as a record does

  [[nodiscard]] bool holds(Offset begin, std::size_t length) const {
    return begin >= offset && length <= size && begin - offset <= size - length;
  }
  [[nodiscard]] bool host_may_access() const { return kind == MemoryKind::managed || kind == MemoryKind::pinned; }
  /// Libraries fill host-visible memory unseen, so it has to count as written.
  [[nodiscard]] bool starts_initialized() const {
    return host_may_access() || kind == MemoryKind::variable || kind == MemoryKind::constant;
  }
};

/// Global memory. Wide gaps separate allocations, and freed addresses rest until the arena has been used up.
class Allocations {
 public:
  /// Null if the request does not fit.
  const Allocation* allocate(std::size_t size, MemoryKind kind, const CallStack& where, const char* name = nullptr);
  void mark_freed(const Allocation& allocation, const CallStack& where);

  /// The allocation, live or freed, that holds the offset or lies closest to it.
  [[nodiscard]] const Allocation* nearest(Offset offset) const;
  /// The live allocation that holds the whole range.
  [[nodiscard]] const Allocation* holding(Offset offset, std::size_t size) const;
  [[nodiscard]] std::vector<const Allocation*> live() const;
  [[nodiscard]] std::size_t device_bytes_in_use() const { return device_bytes_; }

 private:
  std::optional<Offset> find_room(Offset from, std::size_t size);

  mutable std::shared_mutex mutex_;
  std::map<Offset, Allocation> by_offset_;
  Offset cursor_ = kGlobalStart;
  std::uint64_t buffers_ = 0;
  std::atomic<std::size_t> device_bytes_{0};
};

Allocations& allocations();

}  // namespace warpcheck::sim
