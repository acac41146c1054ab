// What a memory model judges, and how it gives its verdict.
#pragma once

#include <warpcheck/relation.hpp>

#include <string_view>
#include <vector>

namespace warpcheck {

/// The events of one execution, or of a part that it starts with. Each location has one initial write, which precedes
/// every other event in `barrier`. An update is a read and a write, joined by `update`.
struct execution {
  event_set reads = 0, writes = 0, fences = 0;
  event_set strong = 0;    ///< atomics and fences, and volatile accesses if the model's rules say so
  event_set acquires = 0;  ///< by their order, which may be stronger
  event_set releases = 0;
  event_set seq_cst = 0;
  event_set reductions = 0;  ///< the reads of updates whose result is not used

  relation program_order;
  relation barrier;  ///< from the last events before a barrier to the first after it
  relation same_location;
  relation in_scope;  ///< the scope of each holds the thread of the other
  relation update;
  relation dependency;   ///< from a read to the writes whose address, value or existence it decides
  relation reads_from;   ///< from a write to its readers
  relation write_order;  ///< total for each location; a model with a partial order takes its own from this
  relation fence_order;  ///< total over seq_cst fences, if the model's rules ask for it
};

/// A model names its axioms to this, one call each. An axiom that fails for a part of an execution must fail for the
/// whole, because the search gives up on such a part.
class judgement {
 public:
  /// `waived` names an axiom to ignore, or is "*" for all.
  explicit judgement(std::string_view waived = {}) : waived_(waived) {}

  void acyclic(std::string_view axiom, const relation& order) {
    if (!applies(axiom)) return;
    const relation reaches = order.closure();
    for (std::size_t start = 0; start < order.size(); ++start) {
      if (!reaches.holds(start, start)) continue;
      std::vector<std::size_t> cycle = shortest_cycle(order, start);
      if (is_allowed() || cycle.size() < cycle_.size()) cycle_ = std::move(cycle);
      broken_ = axiom;
    }
  }

  /// No pair of events is in `one` in one direction and in `other` in the other.
  void unopposed(std::string_view axiom, const relation& one, const relation& other) {
    if (!applies(axiom)) return;
    for (std::size_t from = 0; from < one.size() && is_allowed(); ++from) {
      for_each(one[from], [&](std::size_t to) {
        if (!other.holds(to, from)) return;
        broken_ = axiom;
        cycle_ = {from, to};
      });
    }
  }

  /// Two accesses to one location, of which one writes, race unless this relates them in either direction.
  void race_free(const relation& order) { race_free_ = order; }

  [[nodiscard]] bool is_allowed() const { return broken_.empty(); }
  [[nodiscard]] std::string_view broken_axiom() const { return broken_; }
  [[nodiscard]] const std::vector<std::size_t>& cycle() const { return cycle_; }
  [[nodiscard]] const relation& race_free() const { return race_free_; }
  /// If given, collects the name of each axiom.
  std::vector<std::string_view>* names = nullptr;

 private:
  bool applies(std::string_view axiom) {
    if (names != nullptr) names->push_back(axiom);
    return is_allowed() && axiom != waived_ && waived_ != "*";
  }

  static std::vector<std::size_t> shortest_cycle(const relation& order, std::size_t start) {
    std::vector<event_set> layers{only(start)};
    while (!has(order.image(layers.back()), start)) layers.push_back(order.image(layers.back()));
    std::vector<std::size_t> cycle(layers.size());
    const relation back = order.inverse();
    for (std::size_t depth = layers.size(), next = start; depth-- > 0;)
      next = cycle[depth] = first_of(back[next] & layers[depth]);
    return cycle;
  }

  std::string_view waived_;
  std::string_view broken_;
  std::vector<std::size_t> cycle_;
  relation race_free_;
};

}  // namespace warpcheck
