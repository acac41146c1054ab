// Sets of records, as immutable lists: cells share them, and workers read them without a lock.
#pragma once

#include <deque>
#include <mutex>
#include <vector>

#include "sim/checks/record.hpp"

namespace warpcheck::sim {

struct SetNode {
  /// Its mark bit says that this member or a later one may conflict even with a device-wide atomic of its size.
  Record member;
  Record rest;  ///< 0, one record, or a set
};

inline constexpr std::uint32_t kNodeLimit = 1U << 26U;
constexpr std::uint32_t node_index_of(Record set) { return static_cast<std::uint32_t>(set >> 1U) % kNodeLimit; }

/// The nodes of global memory's sets, lent in chunks and reclaimed once no live task can reach them.
class NodePool {
 public:
  static constexpr std::uint32_t kChunk = 256;

  /// Throws std::system_error.
  NodePool();

  [[nodiscard]] SetNode* nodes() const { return nodes_; }
  /// The index of the first node of a chunk, or 0 if none is left.
  std::uint32_t take_chunk();
  /// The chunks are in use until the horizon of the host reaches `last_needed`.
  void give_back(std::vector<std::uint32_t> chunks, Serial last_needed);
  void reclaim(Serial horizon);

 private:
  SetNode* nodes_;
  std::mutex mutex_;
  std::uint32_t unused_ = kChunk;
  std::vector<std::uint32_t> free_;
  std::deque<std::pair<Serial, std::vector<std::uint32_t>>> resting_;
};

NodePool& node_pool();

}  // namespace warpcheck::sim
