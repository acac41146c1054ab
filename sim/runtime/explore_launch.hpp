// Every state that a launch may leave.
#pragma once

#include <warpcheck/report.hpp>

#include "sim/explore/search.hpp"
#include "sim/runtime/tracer.hpp"

namespace warpcheck::sim {

struct FinalState {
  std::map<Offset, explore::Value> written;  ///< in global memory
  std::string printed;                       ///< thread by thread
  auto operator<=>(const FinalState&) const = default;
};

class LaunchOutcomes {
 public:
  /// Explores from memory as it is now, and leaves it so. `task` need not have started.
  LaunchOutcomes(const LaunchPlan& plan, const Task& task, const model& rules, const explore::SearchOptions& options,
                 unsigned jobs);

  [[nodiscard]] std::size_t size() const { return states_.size(); }
  [[nodiscard]] bool is_complete() const { return gaps_.empty(); }
  /// Puts one outcome in memory, whatever a run of the launch has left there.
  void apply(std::size_t index) const;
  [[nodiscard]] const std::string& printed(std::size_t index) const { return states_[index].first.printed; }
  /// The events of one execution that leads to the outcome.
  [[nodiscard]] std::vector<std::string> witness(std::size_t index) const;
  /// Adds the search's gaps, and those of its races and deadlocks that the checks did not meet.
  void add_results(results& found) const;

 private:
  void visit(const explore::Leaf& leaf);

  Task task_;
  Tracer tracer_;
  std::mutex mutex_;
  std::map<FinalState, explore::Graph> by_state_;
  std::vector<std::pair<FinalState, explore::Graph>> states_;
  /// By the places of the two accesses, and whether they store the same value.
  std::map<std::tuple<Pc, Pc, bool>, std::pair<const explore::Node*, const explore::Node*>> races_;
  std::vector<const explore::Node*> stuck_;
  std::vector<std::string> gaps_;
};

}  // namespace warpcheck::sim
