#pragma once

#include <warpcheck/model.hpp>

#include "sim/explore/program.hpp"

namespace warpcheck::explore {

using Kind = Step::Kind;

using EventId = std::size_t;
inline constexpr EventId kNoEvent = max_events;

struct Event {
  const Node* node = nullptr;  ///< null for an initial write
  std::size_t cell = 0;        ///< for an access, the index of its location
  Value value = 0;
  EventId source = kNoEvent;  ///< of a read; none while the write is only promised
  event_set after = 0;        ///< the events that a barrier puts just before it
  event_set in_scope = 0;     ///< among the earlier events

  [[nodiscard]] bool is(Step::Kind kind) const {
    return (node == nullptr ? Step::Kind::write : node->step.kind) == kind;
  }
};

struct Cell {
  Location location;
  std::vector<EventId> writes;  ///< in their order, from the initial one
};

/// A part of an execution, which the search extends and takes back one event at a time.
class Graph {
 public:
  Graph(Program& program, const model& rules) : program_(&program), model_(&rules), threads_(program.threads()) {}

  std::vector<Event> events;
  std::vector<Cell> cells;
  std::vector<EventId> fence_order;

  /// The index of the location, or `cells.size()` if nothing has accessed it.
  [[nodiscard]] std::size_t find_cell(Location location) const;
  void push(const Node& node, std::size_t cell, Value value, EventId source, event_set after);

  /// Dependencies matter only where a read comes from a later event, and are worked out only then.
  [[nodiscard]] judgement judge(judgement verdict = judgement()) const;
  /// The pairs of events that race, given the model's judgement.
  [[nodiscard]] std::vector<std::pair<EventId, EventId>> races(const judgement& verdict) const;

  [[nodiscard]] Value final_value(const Cell& cell) const { return events[cell.writes.back()].value; }
  /// Such as "P0 at line 4: loads 1 from x, stored by P1 at line 3".
  [[nodiscard]] std::string describe(EventId id) const;
  /// Every event, thread by thread.
  [[nodiscard]] std::vector<std::string> describe() const;

 private:
  [[nodiscard]] bool reaches(const Node& from, const Node& to) const;

  Program* program_;
  const model* model_;
  std::vector<Placement> threads_;
};

}  // namespace warpcheck::explore
