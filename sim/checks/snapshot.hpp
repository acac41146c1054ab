#pragma once

#include <array>
#include <memory>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "sim/checks/shadow.hpp"
#include "sim/engine/spin_watch.hpp"

namespace warpcheck::sim {

/// Summing these gives a hash of memory that does not depend on the order in which it is visited.
constexpr std::uint64_t digest_of_byte(Offset offset, std::byte value) {
  return mix(mix(offset, static_cast<std::uint64_t>(value)), 0);
}

/// The global memory that a trial touches, with its shadow, as it was before. Destroying the snapshot restores it.
class Snapshot {
 public:
  Snapshot() = default;
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  /// Says that the launch is large, and will run on this many cores.
  void expect_launch(std::uint64_t threads, unsigned cores) {
    threads_ = threads;
    cores_ = cores;
  }

  /// Call before each access.
  void save(Offset offset, std::size_t size) {
    if (space_of(offset) == Space::shared) return;
    for (Offset group = offset / kGroupSize * kGroupSize; group < offset + size; group += kGroupSize) {
      Offset& recent = recent_.at(group / kGroupSize % recent_.size());
      if (std::exchange(recent, group) != group) save_group(group, std::max(group, offset));
    }
  }

  /// Gives unwritten bytes other contents, which `digest_of_changes` does not count as a change.
  void overwrite(Offset offset, std::size_t size, std::byte value);
  /// A hash of the bytes that differ from before, and of where they are.
  [[nodiscard]] std::uint64_t digest_of_changes() const;

 private:
  static constexpr std::size_t kWords = kGroupSize / kWordSize;
  template <std::size_t Cells>
  using Planes = std::array<std::array<Record, Cells>, std::size(kPlanes)>;

  struct Shadow {
    std::array<Control, kWords> controls;
    Planes<kWords> word_cells;
    std::unique_ptr<Planes<kGroupSize>> byte_cells;
  };
  struct Group {
    std::array<std::byte, kGroupSize> data;
    std::array<WordState, kWords> states;
    std::unique_ptr<Shadow> shadow;  ///< none if it was blank
  };
  void save_group(Offset group, Offset touched);
  void note_spread(Offset touched);

  std::unordered_map<Offset, Group> groups_;
  std::unordered_set<Offset> overwritten_;
  std::array<Offset, 61> recent_{};
  std::uint64_t threads_ = 0;
  unsigned cores_ = 1;

  std::unordered_set<Offset> regions_;
  /// The first place touched in each buffer, until its shadow is being mapped.
  std::unordered_map<Offset, std::optional<Offset>> first_touched_;
};

}  // namespace warpcheck::sim
