// What is fast, against what is plainly right: `run` against the axioms, and the reduced search against trying all.
#include <doctest/doctest.h>

#include <map>
#include <set>

#include "models/models.hpp"
#include "sim/explore/search.hpp"
#include "small_kernel.hpp"

using namespace test;
using namespace warpcheck;
using explore::Node;
using explore::Step;
using explore::Value;

namespace {

/// The program as the explorer takes it, with no kernel and no tracer in between.
class Steps final : public explore::Program {
 public:
  Steps(const SmallProgram& program, const model& rules) : program_(program), rules_(rules.rules) {}

  [[nodiscard]] std::vector<explore::Placement> threads() const override { return {{0, 0, 0}, {0, 0, 0}, {0, 1, 0}}; }
  Value initial_value(explore::Location /*location*/) override { return 0; }
  [[nodiscard]] explore::ThreadSet members_of(unsigned /*thread*/, explore::Location /*barrier*/) const override {
    return 3;
  }
  [[nodiscard]] std::string name_of(explore::Location location) const override { return std::to_string(location); }
  [[nodiscard]] std::string describe(const Node& node) const override { return std::to_string(node.step.origin); }

  std::vector<Step> run(unsigned thread, std::span<const Value> inputs) override {
    std::vector<Step> steps;
    for (unsigned index = 0; index < program_.size; ++index) {
      const Op& op = program_.ops.at(index);
      if (!program_.runs(index, thread)) continue;
      Step step{.location = op.location,
                .value = static_cast<Value>(op.value),
                .order = op.order,
                .reach = op.reach,
                .is_strong = op.act >= Act::load,
                .is_update = op.act == Act::exchange || op.act == Act::swap_if_zero,
                .order_on_failure = detail::order_for_load(op.order),
                .origin = index};
      const auto take = [&](Step::Kind kind) { steps.emplace_back(step).kind = kind; };
      if (op.act == Act::swap_if_zero) step.expected = 0;
      if (op.act >= Act::fence) {
        take(op.act == Act::fence ? Step::Kind::fence : Step::Kind::barrier);
        continue;
      }
      if (op.order == memory_order::seq_cst && rules_.seq_cst_is_a_fence) {
        steps.push_back({.kind = Step::Kind::fence, .order = op.order, .reach = op.reach, .is_strong = true});
        step.order = step.order_on_failure = memory_order::acquire;
      }
      Value found = 0;
      if (op.reads()) {
        take(Step::Kind::read);
        if (inputs.empty()) return steps;
        found = inputs.front();
        inputs = inputs.subspan(1);
      }
      if (op.act == Act::wait && found == 0) {
        steps.push_back({.kind = Step::Kind::spin, .value = 1});
        return steps;
      }
      if (!op.reads() || op.act == Act::exchange || (op.act == Act::swap_if_zero && found == 0))
        take(Step::Kind::write);
    }
    steps.emplace_back();
    return steps;
  }

 private:
  SmallProgram program_;
  ordering_rules rules_;
};

/// What each op read, as `perform` gives it, and the final values of the two locations.
using Outcome = std::array<std::uint64_t, 3>;

Outcome outcome_of(const explore::Graph& graph) {
  Outcome outcome{};
  for (const explore::Event& event : graph.events) {
    if (event.is(Step::Kind::read)) outcome[0] |= event.value << 4 * event.node->step.origin;
  }
  for (const explore::Cell& cell : graph.cells) outcome.at(1 + cell.location) = graph.final_value(cell);
  return outcome;
}

template <class Visit>
void search(const SmallProgram& program, const model& rules, Visit visit) {
  Steps steps(program, rules);
  explore::Search search(steps, rules, {}, [&](const explore::Leaf& leaf) {
    if (!leaf.is_deadlock) visit(leaf);
    return true;
  });
  search.work();
  REQUIRE(search.gaps().empty());
}

std::set<Outcome> reduced_outcomes(const SmallProgram& program, const model& rules) {
  std::set<Outcome> outcomes;
  search(program, rules, [&](const explore::Leaf& leaf) { outcomes.insert(outcome_of(leaf.graph)); });
  return outcomes;
}

/// Gives every read every value, and the writes and the fences every order, and only then asks the axioms.
class Unreduced {
 public:
  Unreduced(const SmallProgram& program, const model& rules)
      : program_(program), rules_(&rules), steps_(program, rules), graph_(steps_, rules) {
    graph_.events = {{.cell = 0}, {.cell = 1}};
    extend(steps_.first_step(0));
  }

  std::set<Outcome> outcomes;

 private:
  void extend(const Node& node) {
    if (node.step.kind == Step::Kind::end) {
      node.thread + 1 < SmallProgram::kThreads ? extend(steps_.first_step(node.thread + 1)) : connect();
      return;
    }
    std::set<Value> values{node.step.kind == Step::Kind::read ? 0 : node.step.value};
    for (const Op& op : std::span(program_.ops).first(node.step.kind == Step::Kind::read ? program_.size : 0)) {
      if (op.location == node.step.location && op.act != Act::load && op.act != Act::fence)
        values.insert(static_cast<Value>(op.value));
    }
    for (const Value value : values) {
      graph_.push(node, node.step.location, value, explore::kNoEvent, 0);
      extend(steps_.step_after(node, value));
      graph_.events.pop_back();
    }
  }

  void connect() {
    graph_.cells = {{0, {}}, {1, {}}};
    graph_.fence_order.clear();
    for (explore::EventId id = 0; id < graph_.events.size(); ++id) {
      explore::Event& event = graph_.events[id];
      if (event.is(Step::Kind::write)) graph_.cells[event.cell].writes.push_back(id);
      if (event.is(Step::Kind::fence) && rules_->rules.orders_fences && event.node->step.order == memory_order::seq_cst)
        graph_.fence_order.push_back(id);
      if (!event.is(Step::Kind::read)) continue;
      const auto source = std::ranges::find_if(graph_.events, [&](const explore::Event& other) {
        return other.is(Step::Kind::write) && other.cell == event.cell && other.value == event.value;
      });
      if (source == graph_.events.end()) return;
      event.source = static_cast<explore::EventId>(source - graph_.events.begin());
    }
    const auto permute = [](std::vector<explore::EventId>& order, std::ptrdiff_t kept) {
      return std::next_permutation(order.begin() + kept, order.end());
    };
    for (bool has_more = true; has_more; has_more = permute(graph_.cells[0].writes, 1) ||
                                                    permute(graph_.cells[1].writes, 1) ||
                                                    permute(graph_.fence_order, 0)) {
      if (!outcomes.contains(outcome_of(graph_)) && graph_.judge().is_allowed()) outcomes.insert(outcome_of(graph_));
    }
  }

  SmallProgram program_;
  const model* rules_;
  Steps steps_;
  explore::Graph graph_;
};

/// Most of the executions of `run` are trials, which only their own threads can see. So the last thread to end looks
/// the outcome up, and goes out of bounds if it is not listed. Each kernel has a budget of trials, hence `Kernel`.
template <int Kernel>
bool run_leaves(const SmallProgram& program, const model& rules, const std::set<Outcome>& listed, std::uint64_t seed) {
  const device gpu({.model = std::string(rules.name), .seed = seed});
  const auto cells = gpu.zeros<int>(3);
  const auto read = gpu.zeros<std::uint64_t>(1);
  const auto table = gpu.upload(std::vector(listed.begin(), listed.end()));
  return gpu
      .launch(2, 2,
              [=, cells = cells.data(), read = read.data(), table = table.data(), size = table.size()](thread t) {
                atomic_or(*read, perform(program, t, cells));
                if (atomic_add(cells[2], 1, memory_order::acq_rel) < 3) return;
                const Outcome outcome{atomic_load(*read), static_cast<Value>(atomic_load(cells[0])),
                                      static_cast<Value>(atomic_load(cells[1]))};
                if (std::find(table, table + size, outcome) == table + size) cells[3] = Kernel;
              })
      .has(finding_kind::out_of_bounds);
}

}  // namespace

TEST_CASE("the reduced search finds the outcomes that trying everything finds") {
  for (const model* rules : models::kBuiltIn) {
    for (std::uint64_t seed = 0; seed < 250; ++seed) {
      const SmallProgram program = random_litmus(seed, true);
      INFO(rules->name, " seed ", seed, "\n", program.text());
      REQUIRE(reduced_outcomes(program, *rules) == Unreduced(program, *rules).outcomes);
    }
  }
}

TEST_CASE("every execution of run is one that the axioms allow, and some are not sequentially consistent") {
  constexpr std::array kLeaves{&run_leaves<0>, &run_leaves<1>, &run_leaves<2>, &run_leaves<3>};
  unsigned weak = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const SmallProgram program = random_litmus(seed, false);
    for (std::size_t index = 0; index < kLeaves.size(); ++index) {
      const model& rules = *models::kBuiltIn.at(index);
      INFO(rules.name, " seed ", seed, "\n", program.text());
      REQUIRE_FALSE(kLeaves.at(index)(program, rules, reduced_outcomes(program, rules), seed));
    }
    weak += run_leaves<4>(program, models::kPtx, reduced_outcomes(program, models::kSc), seed) ? 1 : 0;
  }
  CHECK(weak > 0);
}

TEST_CASE("the race check agrees with the races of the graphs") {
  constexpr std::uint64_t kPrograms = 600;
  for (const model* rules : models::kBuiltIn) {
    std::uint64_t racy = 0;
    for (std::uint64_t seed = 0; seed < kPrograms; ++seed) {
      const SmallProgram program = random_hand_offs(seed, true);
      bool has_race = false;
      search(program, *rules,
             [&](const explore::Leaf& leaf) { has_race = has_race || !leaf.graph.races(leaf.verdict).empty(); });
      INFO(rules->name, " seed ", seed, "\n", program.text());
      REQUIRE(check_finds_race(program, std::string(rules->name)) == has_race);
      racy += has_race ? 1 : 0;
    }
    CHECK(racy > kPrograms / 5);
    CHECK(racy < kPrograms * 4 / 5);
  }
}
