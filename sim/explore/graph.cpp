#include "sim/explore/graph.hpp"

#include <fmt/format.h>

#include <array>

namespace warpcheck::explore {
namespace {

memory_order order_of(const Event& event) {
  const Step& step = event.node->step;
  if (step.kind == Kind::fence) return step.order;
  if (step.kind == Kind::write) return detail::order_for_store(step.order);
  return detail::order_for_load(step.expected && *step.expected != event.value ? step.order_on_failure : step.order);
}

void classify(const Event& event, event_set self, execution& x) {
  (event.is(Kind::read) ? x.reads : event.is(Kind::write) ? x.writes : x.fences) |= self;
  if (event.node == nullptr || !event.node->step.is_strong) return;
  const memory_order order = order_of(event);
  x.strong |= self;

  if (order == memory_order::seq_cst) x.seq_cst |= self;
  if (!event.is(Kind::write) && (order == memory_order::acquire || order >= memory_order::acq_rel)) x.acquires |= self;
  if (!event.is(Kind::read) && order >= memory_order::release) x.releases |= self;
}

void add_total_order(const std::vector<EventId>& order, relation& into) {
  event_set later = 0;
  for (auto event = order.rbegin(); event != order.rend(); later |= only(*event++)) into[*event] = later;
}

}  // namespace

std::size_t Graph::find_cell(Location location) const {
  return static_cast<std::size_t>(std::ranges::find(cells, location, &Cell::location) - cells.begin());
}

bool Graph::reaches(const Node& from, const Node& to) const {
  const Placement& one = threads_[from.thread];
  const Placement& other = threads_[to.thread];
  const scope distance = one.device != other.device ? scope::system
                         : one.block != other.block ? scope::device
                         : one.warp != other.warp   ? scope::block
                                                    : scope::warp;
  return distance <= model_->rules.effective(from.step.reach);
}

void Graph::push(const Node& node, std::size_t cell, Value value, EventId source, event_set after) {
  event_set in_scope = 0;
  for (EventId earlier = 0; earlier < events.size() && node.step.is_strong; ++earlier) {
    const Node* other = events[earlier].node;
    if (other != nullptr && reaches(node, *other) && reaches(*other, node)) in_scope |= only(earlier);
  }
  events.push_back({&node, cell, value, source, after, in_scope});
}

judgement Graph::judge(judgement verdict) const {
  const std::size_t size = events.size();
  execution x;
  for (relation* each : {&x.program_order, &x.barrier, &x.same_location, &x.in_scope, &x.update, &x.dependency,
                         &x.reads_from, &x.write_order, &x.fence_order}) {
    *each = relation(size);
  }
  std::array<event_set, kMaxThreads> later_in_thread;
  std::array<event_set, max_events> in_cell;
  std::fill_n(later_in_thread.begin(), threads_.size(), 0);
  std::fill_n(in_cell.begin(), cells.size(), 0);
  event_set in_threads = 0;
  bool reads_later_event = false;
  for (EventId id = size; id-- > 0;) {
    const Event& event = events[id];
    classify(event, only(id), x);
    if (!event.is(Kind::fence)) in_cell[event.cell] |= only(id);
    if (event.node == nullptr) continue;
    event_set& later = later_in_thread[event.node->thread];
    x.program_order[id] = later;
    if (event.is(Kind::read) && event.node->step.is_update && later != 0) {
      const Event& next = events[first_of(later)];
      if (next.is(Kind::write) && next.node->step.is_update) x.update[id] = only(first_of(later));
      if (x.update[id] != 0 && next.node->step.is_reduction) x.reductions |= only(id);
    }
    later |= only(id);
    in_threads |= only(id);
    x.in_scope[id] |= event.in_scope;
    for_each(event.in_scope, [&](EventId other) { x.in_scope[other] |= only(id); });
    for_each(event.after, [&](EventId before) { x.barrier[before] |= only(id); });
    if (event.source != kNoEvent) x.reads_from[event.source] |= only(id);
    reads_later_event = reads_later_event || (event.source != kNoEvent && event.source > id);
  }
  for (EventId id = 0; id < size; ++id) {
    const Event& event = events[id];
    if (!event.is(Kind::fence)) x.same_location[id] = in_cell[event.cell];
    if (event.node == nullptr) x.barrier[id] = in_threads;
    if (!reads_later_event || !event.is(Kind::read)) continue;
    for_each(x.program_order[id] & x.writes, [&](EventId write) {
      if (x.update.holds(id, write) || program_->depends(*events[write].node, *event.node))
        x.dependency[id] |= only(write);
    });
  }
  for (const Cell& cell : cells) add_total_order(cell.writes, x.write_order);
  add_total_order(fence_order, x.fence_order);
  model_->axioms(x, verdict);
  return verdict;
}

std::vector<std::pair<EventId, EventId>> Graph::races(const judgement& verdict) const {
  std::vector<std::pair<EventId, EventId>> pairs;
  const relation& ordered = verdict.race_free();
  for (EventId second = 0; second < ordered.size(); ++second) {
    for (EventId first = 0; first < second && !events[second].is(Kind::fence); ++first) {
      const Event& one = events[first];
      const Event& other = events[second];
      if (one.cell == other.cell && !one.is(Kind::fence) && (one.is(Kind::write) || other.is(Kind::write)) &&
          one.node != nullptr && other.node != nullptr && !ordered.holds(first, second) &&
          !ordered.holds(second, first)) {
        pairs.emplace_back(first, second);
      }
    }
  }
  return pairs;
}

std::string Graph::describe(EventId id) const {
  const Event& event = events[id];
  if (event.is(Kind::fence)) return program_->describe(*event.node) + ": fence";
  const Location location = cells[event.cell].location;
  const std::string value = program_->format(location, event.value);
  const std::string name = program_->name_of(location);
  if (event.node == nullptr) return fmt::format("{} starts as {}", name, value);
  if (event.is(Kind::write)) return fmt::format("{}: stores {} to {}", program_->describe(*event.node), value, name);
  const Node* writer = events[event.source].node;
  return fmt::format("{}: loads {} from {}, {}", program_->describe(*event.node), value, name,
                     writer == nullptr ? "its initial value" : "stored by " + program_->describe(*writer));
}

std::vector<std::string> Graph::describe() const {
  std::vector<std::string> lines;
  for (unsigned thread = 0; thread < threads_.size(); ++thread) {
    for (EventId id = 0; id < events.size(); ++id) {
      if (events[id].node != nullptr && events[id].node->thread == thread) lines.push_back(describe(id));
    }
  }
  return lines;
}

}  // namespace warpcheck::explore
