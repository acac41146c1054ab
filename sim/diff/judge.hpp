// Whether what a GPU left in a buffer is something that the kernel may leave there.
#pragma once

#include "sim/diff/provenance.hpp"
#include "sim/record/record.hpp"

namespace warpcheck::sim {

using record::Bytes;

/// One buffer after the same launch, on the GPU and in several simulated executions.
struct Versions {
  Bytes hardware;
  std::vector<Bytes> by_schedule;  ///< the first is the execution that was checked
  std::vector<Bytes> by_rounding;
};

struct Difference {
  std::size_t start = 0;  ///< in the buffer
  std::size_t size = 0;
  SiteId writer = 0;  ///< 0 if the simulator never wrote the cell
  std::string hardware, simulated;
  std::string reason;
};

/// Counts the cells that differ, by what explains that.
struct Judgement {
  std::uint64_t reordered = 0;
  std::uint64_t rounded = 0;
  std::uint64_t undecided = 0;  ///< they depend on the order of threads, in a way that gives no rule
  std::uint64_t wrong = 0;
  std::optional<Difference> first_undecided;
  std::optional<Difference> first_wrong;
};

Judgement judge_buffer(Versions versions, const Provenance& provenance, Offset buffer);

}  // namespace warpcheck::sim
