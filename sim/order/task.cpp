#include "sim/order/task.hpp"

#include <algorithm>

namespace warpcheck::sim {

bool LiveTasks::start(const std::shared_ptr<Task>& task, std::uint64_t blocks) {
  if (next_serial_ + blocks >= kSerialLimit) return false;
  task->horizon = horizon_of(task->before);
  task->first_serial = next_serial_.fetch_add(static_cast<Serial>(blocks));
  task->end_serial = task->first_serial + static_cast<Serial>(blocks);
  by_serial_.emplace_hint(by_serial_.end(), task->first_serial, task);
  by_stream_[task->stream].push_back(task.get());
  return true;
}

void LiveTasks::withdraw(const Task& task) {
  by_stream_.at(task.stream).pop_back();
  by_serial_.erase(task.first_serial);
}

void LiveTasks::retire(const Clock& known_to_all) {
  for (auto& [stream, tasks] : by_stream_) {
    while (!tasks.empty() && tasks.front()->is_known_to(known_to_all)) {
      by_serial_.erase(tasks.front()->first_serial);
      tasks.pop_front();
    }
  }
  std::erase_if(by_stream_, [](const auto& stream) { return stream.second.empty(); });
}

const Task* LiveTasks::owner_of(Serial block) const {
  const auto above = by_serial_.upper_bound(block);
  if (above == by_serial_.begin()) return nullptr;
  const Task& task = *std::prev(above)->second;
  return task.owns(block) ? &task : nullptr;
}

Serial LiveTasks::horizon_of(const Clock& clock) const {
  Serial horizon = next_serial_;
  for (const auto& [stream, tasks] : by_stream_) {
    if (tasks.empty() || tasks.back()->is_known_to(clock)) continue;
    const auto unknown = std::ranges::lower_bound(tasks, clock.at(stream_key(stream)), {}, &Task::position);
    horizon = std::min(horizon, (*unknown)->first_serial);
  }
  return horizon;
}

Serial LiveTasks::take_serial() { return next_serial_ < kSerialLimit - 1024 ? next_serial_.fetch_add(1) : 0; }

LiveTasks& live_tasks() {
  static auto* const instance = new LiveTasks;
  return *instance;
}

}  // namespace warpcheck::sim
