#pragma once

#include <optional>

#include "sim/checks/finding_log.hpp"
#include "sim/engine/block.hpp"
#include "sim/memory/atomic_operation.hpp"

namespace warpcheck::sim {

/// Hears of every event of an execution, in order. The execution must have a chooser, and so one worker.
class Journal {
 public:
  struct Entry {
    enum class Kind : std::uint8_t { access, fence, block_barrier, warp_barrier };

    Kind kind = Kind::access;
    ThreadId thread{};  ///< of a barrier, any thread that takes part
    const Block* block = nullptr;
    SiteId site = 0;
    Pc barrier = 0;
    Offset offset = 0;
    std::size_t size = 0;
    /// An atomic has been made, and found this. Any other access is yet to be made.
    std::optional<AtomicOperation> operation;
    std::uint64_t found = 0;
  };

  Journal() = default;
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  virtual ~Journal() = default;

  virtual void add(const Entry& entry) = 0;
  /// How many entries it keeps.
  [[nodiscard]] virtual std::size_t size() const { return 0; }
  /// Which way to move a result that a GPU may round otherwise: -1, 0 or 1.
  virtual int rounding_direction() { return 0; }
};

}  // namespace warpcheck::sim
