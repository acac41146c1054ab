#include "sim/runtime/explore_launch.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <future>

#include "sim/checks/shadow.hpp"
#include "sim/report/merge.hpp"

#include "sim/runtime/lifetime.hpp"

namespace warpcheck::sim {

using Kind = explore::Step::Kind;

LaunchOutcomes::LaunchOutcomes(const LaunchPlan& plan, const Task& task, const model& rules,
                               const explore::SearchOptions& options, unsigned jobs)
    : task_(task), tracer_(plan, task_, rules.rules) {
  if (plan.blocks * volume(plan.block) > explore::kMaxThreads) {
    gaps_.push_back(fmt::format("{} has more than {} threads, and so ran once", task.name, explore::kMaxThreads));
    return;
  }
  explore::Search search(tracer_, rules, options, [this](const explore::Leaf& leaf) {
    visit(leaf);
    return true;
  });
  // Plain threads, because the process forks once they have ended.
  std::vector<std::future<void>> workers(jobs);
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, [&] { search.work(); });
  bool shows_progress = false;
  for (const std::future<void>& worker : workers) {
    while (worker.wait_for(std::chrono::seconds(1)) == std::future_status::timeout) {
      if (tracer_.has_run_one_thread_for(kPatienceWithLoops)) give_up_on_loop();
      if (isatty(STDERR_FILENO) == 0) continue;

      const std::scoped_lock lock(mutex_);
      fmt::print(stderr, "\rexploring {}: {} graphs, {} final states\x1b[K", task.name, search.graphs(),
                 by_state_.size());
      shows_progress = true;
    }
  }
  if (shows_progress) fmt::print(stderr, "\r\x1b[K");
  gaps_.assign(search.gaps().begin(), search.gaps().end());
  for (std::future<void>& worker : workers) {
    try {
      worker.get();
    } catch (const std::exception& error) {
      gaps_.push_back(fmt::format("the search of {} failed: {}", task.name, error.what()));
    }
  }
  states_.assign(std::make_move_iterator(by_state_.begin()), std::make_move_iterator(by_state_.end()));
}

void LaunchOutcomes::visit(const explore::Leaf& leaf) {
  const explore::Graph& graph = leaf.graph;
  FinalState state;
  for (const explore::Cell& cell : graph.cells) {
    if (cell.writes.size() > 1 && space_of(cell.location) == Space::global)
      state.written[cell.location] = graph.final_value(cell);
  }
  for (const explore::Node* last : leaf.last_steps) state.printed += last->step.text;
  const auto races = graph.races(leaf.verdict);

  const std::scoped_lock lock(mutex_);
  for (const auto& [first, second] : races) {
    const explore::Event& one = graph.events[first];
    const explore::Event& other = graph.events[second];
    const bool same_value = one.is(Kind::write) && other.is(Kind::write) && one.value == other.value &&
                            !one.node->step.is_strong && !other.node->step.is_strong;
    races_.try_emplace({one.node->step.origin, other.node->step.origin, same_value}, one.node, other.node);
  }
  if (!leaf.is_deadlock) {
    by_state_.try_emplace(std::move(state), graph);
  } else if (stuck_.empty()) {
    std::ranges::copy_if(leaf.last_steps, std::back_inserter(stuck_),
                         [](const explore::Node* last) { return last->step.kind != Kind::end; });
  }
}

void LaunchOutcomes::apply(std::size_t index) const {
  const FinalState& state = states_[index].first;
  for (const auto& [offset, piece] : tracer_.pieces()) {
    const auto written = state.written.find(offset);
    store_bits(address_of(offset), piece.size, written == state.written.end() ? piece.initial : written->second);
    if (written != state.written.end()) mark_filled(offset, piece.size);
  }
}

std::vector<std::string> LaunchOutcomes::witness(std::size_t index) const { return states_[index].second.describe(); }

void LaunchOutcomes::add_results(results& found) const {
  merge_results(found, {.gaps = gaps_});
  for (const auto& [key, pair] : races_) {
    const auto describe = [&](const explore::Node* node) {
      return tracer_.site_of(*node, fmt::format("{} {}", node->step.is_strong ? "atomic" : "plain",
                                                node->step.kind == Kind::read ? "load" : "store"));
    };
    const bool is_of_scope = pair.first->step.is_strong && pair.second->step.is_strong;
    finding race{.kind = is_of_scope ? finding_kind::scope_race : finding_kind::data_race,
                 .severity = std::get<2>(key) ? severity::warning : severity::error,
                 .message = "in some executions, two threads access one location in no order",
                 .sites = {describe(pair.first), describe(pair.second)},
                 .kernel = task_.name,
                 .memory = tracer_.name_of(pair.first->step.location),
                 .help = is_of_scope ? "widen the scopes, so that each holds the other thread"
                                     : "make both accesses atomic, or order them by a release and an acquire"};
    const auto says_as_much = [&](const finding& known) {
      return known.severity >= race.severity && names_all_lines(known, race);
    };
    if (std::ranges::none_of(found.findings, says_as_much)) merge_finding(found.findings, std::move(race));
  }
  if (stuck_.empty() || std::ranges::count(found.findings, finding_kind::deadlock, &finding::kind) > 0) return;
  finding deadlock{
      .kind = finding_kind::deadlock, .message = "in some executions, threads wait for ever", .kernel = task_.name};
  for (const explore::Node* last : stuck_)
    deadlock.sites.push_back(tracer_.site_of(*last, last->step.kind == Kind::spin ? "spins" : "waits at a barrier"));
  found.findings.push_back(std::move(deadlock));
}

}  // namespace warpcheck::sim
