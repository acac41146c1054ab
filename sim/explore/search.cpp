#include "sim/explore/search.hpp"

#include <fmt/format.h>

#include <utility>

#include "sim/explore/promises.hpp"

namespace warpcheck::explore {

class Search::Walker {
 public:
  explicit Walker(Search& search)
      : search_(&search), program_(search.program_), graph_(*program_, *search.model_), promises_(*program_) {
    for (unsigned thread = 0; thread < program_->threads().size(); ++thread)
      next_.push_back(&program_->first_step(thread));
    threads_.resize(next_.size());
    ticket_ = search.next_part_++;
  }

  void walk() {
    // Every worker walks the first choices alike, and then takes its share of the parts below them.
    constexpr unsigned kSharedChoices = 8;
    if (search_->stopped_.load(std::memory_order_relaxed)) return;
    if (owns_part_ || choices_ < kSharedChoices) {
      extend();
    } else {
      in_own_part([&] { extend(); });
    }
  }

  std::uint64_t count_graphs() { return search_->graphs_ += std::exchange(graphs_, 0); }

  void keep_to_budget() {
    if (count_graphs() <= search_->options_.budget) return;
    search_->add_gap(fmt::format("the search stopped at its budget of {} graphs", search_->options_.budget));
    search_->stopped_ = true;
  }

 private:
  struct ThreadState {
    EventId declined = 0;    ///< its read has turned down the writes before this event
    event_set frontier = 0;  ///< its last event, or what barriers have put before its next
    event_set inherited = 0;
    bool has_arrived = false;
  };
  struct Arrival {
    unsigned thread;
    Location barrier;
    event_set frontier;
  };
  struct OpenPromise {
    EventId read;
    EventId declined;
  };

  template <class Work>
  void in_own_part(Work work) {
    const std::uint64_t part = parts_++;
    const SearchOptions& options = search_->options_;
    if (part % options.shards != options.shard || part / options.shards != ticket_) return;
    owns_part_ = true;
    work();
    owns_part_ = false;
    ticket_ = search_->next_part_++;
  }

  [[nodiscard]] judgement judge() {
    if (++graphs_ == std::min<std::uint64_t>(256, search_->options_.budget + 1)) keep_to_budget();
    return graph_.judge(judgement(search_->options_.waived_axiom));
  }

  /// Goes on from one alternative. The latest write, or the last place, seldom breaks an axiom, and can wait.
  void choose(bool needs_check) {
    if (needs_check && !judge().is_allowed()) return;
    ++choices_;
    walk();
    --choices_;
  }

  /// Runs `then` with the thread's next step taken.
  template <class Then>
  void with_step(unsigned thread, std::size_t cell, Value value, EventId source, Then then) {
    const Node& node = *next_[thread];
    const ThreadState before = std::exchange(threads_[thread], {.frontier = only(graph_.events.size())});
    graph_.push(node, cell, value, source, before.inherited);
    next_[thread] = &program_->step_after(node, value);
    then();
    next_[thread] = &node;
    graph_.events.pop_back();
    threads_[thread] = before;
  }

  void try_each_place(unsigned thread, std::size_t cell, std::size_t first_place, bool is_fence) {
    const auto order = [&]() -> auto& { return is_fence ? graph_.fence_order : graph_.cells[cell].writes; };
    const EventId id = graph_.events.size();
    with_step(thread, cell, next_[thread]->step.value, kNoEvent, [&] {
      const std::size_t places = order().size();
      for (std::size_t place = first_place; place <= places; ++place) {
        order().insert(order().begin() + static_cast<std::ptrdiff_t>(place), id);
        first_place == places ? walk() : choose(place < places || graph_.events.back().node->step.is_update);
        order().erase(order().begin() + static_cast<std::ptrdiff_t>(place));
      }
    });
  }

  [[nodiscard]] event_set writes_since(std::size_t cell, EventId first) const {
    event_set writes = 0;
    for (const EventId write : graph_.cells[cell].writes) writes |= write >= first ? only(write) : 0;
    return writes;
  }

  [[nodiscard]] bool others_may_write(unsigned thread) const {
    return std::ranges::any_of(next_,
                               [&](const Node* node) { return node->thread != thread && node->step.kind < Kind::end; });
  }

  bool read(unsigned thread, std::size_t cell) {
    const event_set sources = writes_since(cell, threads_[thread].declined);
    if (sources == 0) return false;
    for_each(sources, [&](EventId source) {
      const bool is_latest = source == graph_.cells[cell].writes.back();
      with_step(thread, cell, graph_.events[source].value, source, [&] { choose(!is_latest); });
    });
    if (others_may_write(thread)) {
      const EventId declined = std::exchange(threads_[thread].declined, graph_.events.size());
      choose(false);
      threads_[thread].declined = declined;
    }
    return true;
  }

  bool keep_a_promise() {
    for (std::size_t index = 0; index < open_.size(); ++index) {
      const OpenPromise promise = open_[index];
      const EventId write = graph_.events.size() - 1;
      const Event& last = graph_.events[write];
      const Event& read = graph_.events[promise.read];
      if (write < promise.declined || !last.is(Kind::write) || last.cell != read.cell || last.value != read.value)
        continue;
      open_[index].declined = write + 1;
      choose(false);
      open_.erase(open_.begin() + static_cast<std::ptrdiff_t>(index));
      graph_.events[promise.read].source = write;
      choose(true);
      graph_.events[promise.read].source = kNoEvent;
      open_.insert(open_.begin() + static_cast<std::ptrdiff_t>(index), promise);
      return true;
    }
    return false;
  }

  [[nodiscard]] std::vector<event_set> arrivals_of(unsigned thread, Location barrier) const {
    std::vector<event_set> frontiers;
    for (const Arrival& arrival : arrivals_) {
      if (arrival.thread == thread && arrival.barrier == barrier) frontiers.push_back(arrival.frontier);
    }
    return frontiers;
  }

  bool pass_barrier(unsigned thread) {
    const Node& node = *next_[thread];
    const Location barrier = node.step.location;
    const ThreadState before = threads_[thread];
    if (!before.has_arrived) {
      arrivals_.push_back({thread, barrier, before.frontier});
      threads_[thread].has_arrived = true;
      walk();
      arrivals_.pop_back();
      threads_[thread] = before;
      return true;
    }
    event_set others = 0;
    const std::size_t instance = arrivals_of(thread, barrier).size();
    const ThreadSet members = node.step.kind == Kind::barrier ? program_->members_of(thread, barrier) : 0;
    for (unsigned member = 0; member < next_.size(); ++member) {
      if ((members >> member & 1U) == 0 || member == thread) continue;
      const std::vector<event_set> theirs = arrivals_of(member, barrier);
      if (theirs.size() < instance && next_[member]->step.kind != Kind::end) return false;
      others |= theirs.size() < instance ? threads_[member].frontier : theirs[instance - 1];
    }
    threads_[thread] = {.frontier = before.frontier | others, .inherited = before.inherited | others};
    next_[thread] = &program_->step_after(node);
    walk();
    next_[thread] = &node;
    threads_[thread] = before;
    return true;
  }

  /// False if the thread cannot take a step.
  bool step(unsigned thread) {
    const Step& step = next_[thread]->step;
    if (step.kind >= Kind::end) return false;
    if (step.kind >= Kind::arrive) return pass_barrier(thread);
    if (graph_.events.size() + 1 >= max_events) {
      search_->add_gap(
          fmt::format("an execution reaches the limit of {} accesses, fences and initial values", max_events));
      search_->stopped_ = true;
      return true;
    }
    if (step.kind == Kind::fence) {
      if (step.order == memory_order::seq_cst && search_->model_->rules.orders_fences) {
        try_each_place(thread, 0, 0, true);
      } else {
        with_step(thread, 0, 0, kNoEvent, [&] { walk(); });
      }
      return true;
    }
    const std::size_t cell = graph_.find_cell(step.location);
    if (cell == graph_.cells.size()) {
      graph_.cells.push_back({step.location, {graph_.events.size()}});
      graph_.events.push_back({.cell = cell, .value = program_->initial(step.location)});
      walk();
      graph_.events.pop_back();
      graph_.cells.pop_back();
      return true;
    }
    if (step.kind == Kind::read) return read(thread, cell);
    try_each_place(thread, cell, 1, false);
    return true;
  }

  void extend() {
    if (keep_a_promise()) return;
    // Reads go last, so that they find as many of their writes as possible.
    for (const bool reads : {false, true}) {
      for (unsigned thread = 0; thread < next_.size(); ++thread) {
        if ((next_[thread]->step.kind == Kind::read) == reads && step(thread)) return;
      }
    }
    if (std::ranges::any_of(next_, [](const Node* node) { return node->step.kind == Kind::read; })) {
      make_promises();
    } else if (open_.empty()) {
      owns_part_ ? finish() : in_own_part([&] { finish(); });
    }
  }

  void make_promises() {
    if (std::ranges::count_if(next_, [](const Node* node) { return node->step.kind < Kind::end; }) < 2) return;
    const std::set<Promise>* promises = promises_.find(graph_, next_);
    if (promises == nullptr) search_->add_gap("there are too many ways ahead to rule out load buffering");
    if (promises == nullptr || promises->empty() || !judge().is_allowed()) return;
    for (const auto& [thread, value] : *promises) {
      open_.push_back({graph_.events.size(), graph_.events.size()});
      with_step(thread, graph_.find_cell(next_[thread]->step.location), value, kNoEvent, [&] { choose(false); });
      open_.pop_back();
    }
  }

  /// A spinning thread is stuck only if what it reads is final. Otherwise another execution has it go on.
  [[nodiscard]] bool spins_for_ever(const Node& spin) const {
    Value left = spin.step.value;
    for (EventId id = graph_.events.size(); id-- > 0 && left > 0;) {
      const Event& event = graph_.events[id];
      if (!event.is(Kind::read) || event.node->thread != spin.thread) continue;
      if (event.value != graph_.final_value(graph_.cells[event.cell])) return false;
      --left;
    }
    return true;
  }

  void finish() {
    const auto is_stuck = [&](const Node* node) { return node->step.kind != Kind::spin || spins_for_ever(*node); };
    if (!std::ranges::all_of(next_, is_stuck)) return;
    const judgement verdict = judge();
    if (!verdict.is_allowed()) return;
    bool all_ended = true;
    for (const Node* node : next_) {
      all_ended = all_ended && node->step.kind == Kind::end;
      if (node->step.kind != Kind::fail) continue;
      search_->add_gap(fmt::format("{}: {}", program_->describe(*node), node->step.text));
      return;
    }
    if (!search_->visit_({graph_, verdict, next_, !all_ended})) search_->stopped_ = true;
  }

  Search* search_;
  Program* program_;
  Graph graph_;
  PromiseFinder promises_;
  std::vector<const Node*> next_;
  std::vector<ThreadState> threads_;
  std::vector<Arrival> arrivals_;
  std::vector<OpenPromise> open_;
  unsigned choices_ = 0;
  bool owns_part_ = false;
  std::uint64_t parts_ = 0;
  std::uint64_t ticket_ = 0;
  std::uint64_t graphs_ = 0;
};

void Search::work() {
  Walker walker(*this);
  walker.walk();
  walker.count_graphs();
}

void Search::add_gap(std::string gap) {
  const std::scoped_lock lock(mutex_);
  gaps_.insert(std::move(gap));
}

}  // namespace warpcheck::explore
