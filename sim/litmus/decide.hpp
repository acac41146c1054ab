#pragma once

#include <warpcheck/model.hpp>

#include <set>

#include "sim/litmus/test.hpp"
#include "sim/report/hardware_summary.hpp"

namespace warpcheck::litmus {

struct Decision {
  /// The final values of what the condition names, in the executions in which every thread ends.
  std::set<std::string> states;
  bool holds = false;
  std::set<std::string> gaps;  ///< if there are any, `holds` is not known

  /// The state asked about is the one that the condition describes, or under `forall` any other. If the model allows
  /// it, this is an execution that reaches it. If not, it is the cycle with which an execution would break `axiom`.
  std::vector<std::string> events;
  bool is_reachable = false;
  std::string axiom;
};

Decision decide(const Test& test, const model& rules, std::uint64_t budget);

/// The states that each built-in model allows.
sim::OutcomeTable outcome_table(const Test& test, std::uint64_t budget);

}  // namespace warpcheck::litmus
