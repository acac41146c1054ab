// Builds every execution that a model allows, each as a graph, so that no interleaving is ever enumerated.
//
// Threads take steps in a fixed order. A write tries each place in its location's order. A read tries each write that
// exists, and also waiting for one that does not yet. A part that breaks an axiom is dropped with all its extensions.
#pragma once

#include <atomic>
#include <functional>
#include <set>

#include "sim/explore/graph.hpp"

namespace warpcheck::explore {

/// A whole execution: each thread has ended, or is stuck for ever.
struct Leaf {
  const Graph& graph;
  const judgement& verdict;
  std::span<const Node* const> last_steps;
  bool is_deadlock;
};

struct SearchOptions {
  std::uint64_t budget = 1'000'000'000;  ///< of graphs
  unsigned shard = 0;
  unsigned shards = 1;
  std::string_view waived_axiom;
};

/// What the workers of one search share.
class Search {
 public:
  /// `visit` may be called from several workers at once, and returns false to end the search.
  Search(Program& program, const model& rules, const SearchOptions& options, std::function<bool(const Leaf&)> visit)
      : program_(&program), model_(&rules), options_(options), visit_(std::move(visit)) {}

  /// Call it on any number of threads at once.
  void work();

  [[nodiscard]] std::uint64_t graphs() const { return graphs_; }
  /// Why the search may have missed executions; empty if it cannot have.
  [[nodiscard]] const std::set<std::string>& gaps() const { return gaps_; }

 private:
  class Walker;
  void add_gap(std::string gap);

  Program* program_;
  const model* model_;
  SearchOptions options_;
  std::function<bool(const Leaf&)> visit_;
  std::atomic<std::uint64_t> graphs_{0};
  std::atomic<std::uint64_t> next_part_{0};
  std::atomic<bool> stopped_{false};
  std::mutex mutex_;
  std::set<std::string> gaps_;
};

}  // namespace warpcheck::explore
