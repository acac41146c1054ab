#include "sim/explore/promises.hpp"

#include <algorithm>
#include <utility>

namespace warpcheck::explore {

bool PromiseFinder::look_ahead(const Node& node, Values& values, Ahead& ahead, std::size_t depth, std::size_t& budget) {
  const Step& step = node.step;
  if (step.kind >= Step::Kind::end || depth == max_events) return true;
  // A new step is found by running its thread from the start.
  const std::size_t cost = 1 + depth * depth / 256;
  if (budget < cost) return false;
  budget -= cost;

  if (step.kind == Step::Kind::write) ahead.writes.insert(&node);
  if (step.kind != Step::Kind::read) return look_ahead(program_->step_after(node), values, ahead, depth + 1, budget);
  ahead.reads.insert(&node);
  std::set<Value>& possible = values[step.location];
  if (possible.empty()) possible.insert(program_->initial(step.location));
  return std::ranges::all_of(possible, [&](Value value) {
    return look_ahead(program_->step_after(node, value), values, ahead, depth + 1, budget);
  });
}

std::optional<std::set<Promise>> PromiseFinder::work_out(Values values, std::span<const Node* const> next) {
  // Once it has given up, the search is incomplete whatever else is found.
  std::size_t budget = has_given_up_ ? 1U << 10U : 1U << 18U;

  // A value passes through each waiting thread at most once on its way round a cycle.
  const auto waiting = std::ranges::count_if(next, [](const Node* node) { return node->step.kind < Step::Kind::end; });
  Ahead ahead;
  bool grew = true;
  for (auto round = 0; round < waiting && std::exchange(grew, false); ++round) {
    for (const Node* node : next) {
      if (look_ahead(*node, values, ahead, 0, budget)) continue;
      has_given_up_ = true;
      return std::nullopt;
    }
    for (const Node* write : ahead.writes) {
      std::set<Value>& possible = values[write->step.location];
      if (possible.empty()) possible.insert(program_->initial(write->step.location));
      grew = possible.insert(write->step.value).second || grew;
    }
  }

  std::map<Location, ThreadSet> readers;
  for (const Node* read : ahead.reads) readers[read->step.location] |= ThreadSet{1} << read->thread;
  std::set<Promise> promises;
  for (const Node* read : next) {
    if (read->step.kind != Step::Kind::read) continue;
    const auto can_close_cycle = [&](const Node* write) {
      // Coherence keeps two atomics on one location in their order.
      const bool stays_behind = write->step.location == read->step.location && write->step.is_update;
      return write->thread == read->thread && !stays_behind &&
             (readers[write->step.location] & ~(ThreadSet{1} << read->thread)) != 0 &&
             !program_->depends(*write, *read);
    };
    if (std::ranges::none_of(ahead.writes, can_close_cycle)) continue;
    for (const Node* write : ahead.writes) {
      if (write->thread != read->thread && write->step.location == read->step.location)
        promises.insert({read->thread, write->step.value});
    }
  }
  return promises;
}

const std::set<Promise>* PromiseFinder::find(const Graph& graph, std::span<const Node* const> next) {
  // The sum stands for the values written so far, in whatever order.
  const auto stir = [](std::uint64_t bits) { return (bits ^ bits >> 31U) * 0x9e3779b97f4a7c15U; };
  key_.assign(1, 0);
  for (const Cell& cell : graph.cells) {
    for (const EventId write : cell.writes) key_[0] += stir(stir(stir(cell.location + 1) + graph.events[write].value));
  }
  for (const Node* node : next)
    key_.push_back(node->step.kind < Step::Kind::end ? reinterpret_cast<std::uintptr_t>(node) : 0);
  auto entry = known_.find(key_);
  if (entry == known_.end()) {
    Values values;
    for (const Cell& cell : graph.cells) {
      for (const EventId write : cell.writes) values[cell.location].insert(graph.events[write].value);
    }
    entry = known_.emplace(key_, work_out(std::move(values), next)).first;
  }
  return entry->second ? &*entry->second : nullptr;
}

}  // namespace warpcheck::explore
