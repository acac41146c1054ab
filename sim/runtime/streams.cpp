#include "sim/runtime/streams.hpp"

#include <algorithm>
#include <utility>

#include "sim/checks/access_set.hpp"
#include "sim/checks/publications.hpp"
#include "sim/runtime/device_library.hpp"
#include "sim/runtime/simulator.hpp"

namespace warpcheck::sim {

Streams::Streams() { streams_[kDefault] = {}; }

StreamId Streams::create(bool blocking) {
  streams_[next_stream_] = {.blocking = blocking};
  return next_stream_++;
}

void Streams::destroy(StreamId stream) {
  const Stream& ending = streams_.at(stream);
  (ending.blocking ? streams_.at(kDefault).clock : destroyed_).join(ending.clock);
  streams_.erase(stream);
}

Clock Streams::capture(StreamId stream) {
  Stream& own = streams_.at(stream);
  own.clock.join(host_clock_);
  if (stream == kDefault) {
    for (const auto& [id, other] : streams_) {
      if (other.blocking) own.clock.join(other.clock);
    }
  } else if (own.blocking) {
    own.clock.join(default_work_);
  }
  if (stream == kDefault) default_work_ = own.clock;
  return own.clock;
}

void Streams::make_wait(StreamId stream, const Clock& event) {
  streams_.at(stream).clock.join(event);
  // In the default stream a wait is work like any other, which blocking streams follow.
  capture(stream);
}

Clock Streams::capture_all() const {
  Clock all = destroyed_;
  for (const auto& [id, stream] : streams_) all.join(stream.clock);
  return all;
}

void Streams::issue(StreamId stream, std::unique_ptr<Operation> operation) {
  Task& task = *operation->task();
  Stream& own = streams_.at(stream);
  task.before = capture(stream);
  task.stream = stream;
  task.position = own.next_position++;
  own.clock.raise(stream_key(stream), own.next_position);
  if (stream == kDefault) default_work_ = own.clock;
  pending_.push_back(std::move(operation));
  poll();
}

bool Streams::is_pending(const Clock& event, Pending::const_iterator end) const {
  return std::any_of(pending_.begin(), end, [&](const auto& other) { return other->task()->is_known_to(event); });
}

void Streams::add_learned(Clock& clock) const {
  for (const auto& [task, learned] : learned_) {
    if (task->is_known_to(clock)) clock.join(learned);
  }
}

Streams::Pending::iterator Streams::complete(Pending::iterator operation) {
  const std::shared_ptr<Task>& task = (*operation)->task();
  if (Clock learned = (*operation)->learned(); !learned.empty() && !learned.is(task->before)) {
    learned_.emplace_back(task, std::move(learned));
  }
  return pending_.erase(operation);
}

bool Streams::poll() {
  // A host function that reads managed memory gets here from within an operation.
  if (std::exchange(is_polling_, true)) return false;
  bool advanced = false;
  for (auto operation = pending_.begin(); operation != pending_.end();) {
    Task& task = *(*operation)->task();
    auto progress = Operation::Progress::waiting;
    if (!is_pending(task.before, operation)) {
      if (task.first_serial == 0) add_learned(task.before);
      progress = (*operation)->advance(false);
    }
    advanced = advanced || progress != Operation::Progress::waiting;
    operation = progress == Operation::Progress::done ? complete(operation) : std::next(operation);
  }
  is_polling_ = false;
  return advanced;
}

void Streams::resolve_wait() {
  for (auto operation = pending_.begin(); operation != pending_.end(); ++operation) {
    if (is_pending((*operation)->task()->before, operation)) continue;
    const Operation::Progress progress = (*operation)->advance(true);
    if (progress == Operation::Progress::done) complete(operation);
    if (progress != Operation::Progress::deadlocked) return;
  }
  if (pending_.empty()) return;
  pending_.front()->give_up();
  complete(pending_.begin());
}

void Streams::host_wait(const Clock& event) {
  while (is_pending(event, pending_.end())) {
    if (!poll()) resolve_wait();
  }
  flush_kernel_output();
  host_clock_.join(event);
  add_learned(host_clock_);
  std::erase_if(learned_, [&](const auto& entry) { return entry.first->is_known_to(host_clock_); });
  // A launch that is put aside may precede little of what the host knows, and still has to be checked against the rest.
  if (!pending_.empty()) return;
  live_tasks().retire(host_clock_);
  node_pool().reclaim(live_tasks().horizon_of(host_clock_));
  if (live_tasks().empty()) global_publications().clear(simulator().background_cores());
}

bool Streams::host_query(const Clock& event) {
  poll();
  if (is_pending(event, pending_.end())) return false;
  host_wait(event);
  return true;
}

}  // namespace warpcheck::sim
