// Fetches ahead for the reads that the processor cannot foresee. It would wait for each one's record in turn.
#pragma once

#include <array>
#include <utility>

#include "sim/checks/shadow.hpp"

namespace warpcheck::sim {

class Foresight {
 public:
  /// For a read of global memory that the hooks could not dismiss.
  template <std::size_t Size>
  [[gnu::always_inline]] void after_read(Offset offset, SiteId site) {
    constexpr Offset kLongStep = 1024;
    constexpr Offset kStepsAhead = 6;
    constexpr Offset kIndicesAhead = 12;
    Line& line = lines_[site % lines_.size()];
    const Offset step = offset - std::exchange(line.offset, offset);
    if (step >= kLongStep) [[unlikely]] {
      if (step == std::exchange(line.step, step)) {
        // A grid-stride loop.
        fetch(offset + kStepsAhead * step);
      } else if (const Offset table = offset - Size * index_at(previous_); table == std::exchange(line.table, table)) {
        // `table[indices[i]]`, where the next turns or threads take the next indices.
        fetch(table + Size * index_at(previous_ + kIndicesAhead * kWordSize));
      }
    }
    previous_ = offset;
  }

 private:
  struct alignas(32) Line {
    Offset offset, step, table;
  };

  static Offset index_at(Offset offset) {
    return std::atomic_ref(*reinterpret_cast<std::uint32_t*>(address_of(offset))).load(std::memory_order_relaxed);
  }
  [[gnu::always_inline]] static void fetch(Offset offset) {
    __builtin_prefetch(address_of(offset));
    __builtin_prefetch(plane_entry(Plane::reads, word_cell(offset)));
    __builtin_prefetch(state_entry(offset));
  }

  std::array<Line, 16> lines_{};
  Offset previous_ = 0;
};

}  // namespace warpcheck::sim
