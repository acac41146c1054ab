#include "sim/litmus/decide.hpp"

#include <fmt/format.h>

#include <utility>

#include "models/models.hpp"
#include "sim/explore/search.hpp"
#include "sim/litmus/interpreter.hpp"

namespace warpcheck::litmus {
namespace {

using explore::Leaf;

class Evaluator {
 public:
  Evaluator(const Test& test, Interpreter& program, const Leaf& leaf)
      : test_(&test), program_(&program), leaf_(&leaf) {}

  bool is_state_asked_about() { return holds(test_->condition) != (test_->quantifier == Test::Quantifier::always); }

  [[nodiscard]] std::string state() const { return spell_state(named_); }

 private:
  Value value_of(const Term& term) {
    const std::string& name = term.operand.name;
    if (name.empty()) return term.operand.number;
    if (term.thread) return named_[name_of(term)] = Interpreter::register_at(*leaf_->last_steps[*term.thread], name);
    const auto location = test_->location_of(name);
    const explore::Graph& graph = leaf_->graph;
    const std::size_t cell = graph.find_cell(location);
    return named_[name] =
               cell < graph.cells.size() ? graph.final_value(graph.cells[cell]) : program_->initial(location);
  }

  bool holds(const Condition& condition) {
    if (!condition.terms.empty()) {
      return (value_of(condition.terms[0]) == value_of(condition.terms[1])) ==
             (condition.kind == Condition::Kind::equal);
    }
    // Every part is evaluated, so that the state names every term.
    const auto held = static_cast<std::size_t>(
        std::ranges::count_if(condition.parts, [&](const Condition& part) { return holds(part); }));
    return condition.kind == Condition::Kind::all ? held == condition.parts.size()
                                                  : (held > 0) == (condition.kind == Condition::Kind::any);
  }

  const Test* test_;
  Interpreter* program_;
  const Leaf* leaf_;
  std::map<std::string, Value> named_;
};

/// Looks for an execution that reaches the state and breaks one axiom only, or failing that several.
void explain(const Test& test, Interpreter& program, const model& rules, Decision& decision) {
  constexpr std::uint64_t kBudget = 20000;
  std::vector<std::string_view> axioms;
  judgement listing;
  listing.names = &axioms;
  rules.axioms({}, listing);
  axioms.emplace_back("*");
  for (auto waived = axioms.begin(); waived != axioms.end() && decision.axiom.empty(); ++waived) {
    explore::Search(program, rules, {.budget = kBudget, .waived_axiom = *waived}, [&](const Leaf& leaf) {
      if (leaf.is_deadlock || !Evaluator(test, program, leaf).is_state_asked_about()) return true;
      const judgement verdict = leaf.graph.judge();
      decision.axiom = verdict.broken_axiom();
      for (const explore::EventId event : verdict.cycle()) decision.events.push_back(leaf.graph.describe(event));
      return false;
    }).work();
  }
}

}  // namespace

std::string spell_state(const std::map<std::string, Value>& values) {
  std::string text;
  for (const auto& [name, value] : values)
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, static_cast<std::int64_t>(value));
  return text;
}

Decision decide(const Test& test, const model& rules, std::uint64_t budget) {
  Interpreter program(test);
  Decision decision;
  explore::Search search(program, rules, {.budget = budget}, [&](const Leaf& leaf) {
    if (leaf.is_deadlock) return true;
    Evaluator evaluator(test, program, leaf);
    if (evaluator.is_state_asked_about() && !std::exchange(decision.is_reachable, true))
      decision.events = leaf.graph.describe();
    decision.states.insert(evaluator.state());
    return true;
  });
  search.work();
  decision.gaps = search.gaps();
  decision.holds = decision.is_reachable == (test.quantifier == Test::Quantifier::exists);
  if (!decision.is_reachable && decision.gaps.empty()) explain(test, program, rules, decision);
  return decision;
}

sim::OutcomeTable outcome_table(const Test& test, std::uint64_t budget) {
  sim::OutcomeTable table{test.name};
  for (const model* each : models::kBuiltIn) {
    const Decision decision = decide(test, *each, budget);
    for (const std::string& state : decision.states) table.rows[state].allowed_by.emplace(each->name);
    if (decision.gaps.empty()) table.models.emplace_back(each->name);
  }
  return table;
}

}  // namespace warpcheck::litmus
