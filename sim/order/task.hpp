#pragma once

#include <warpcheck/detail/abi.hpp>

#include <deque>
#include <map>
#include <memory>
#include <string>

#include "sim/order/keys.hpp"
#include "sim/platform/call_stack.hpp"

namespace warpcheck::sim {

enum class TaskKind : std::uint8_t { kernel, transfer, host };

/// A launch, a copy, or what the host does between two calls: the unit that streams order.
struct Task {
  TaskKind kind = TaskKind::kernel;
  std::string name;
  CallStack issued_at{};
  abi::index3 grid{1, 1, 1};
  abi::index3 block{1, 1, 1};

  abi::dialect dialect = abi::dialect::cuda;
  StreamId stream = 0;
  Time position = 0;  ///< in its stream
  Clock before;       ///< the tasks, and the parts of others, that precede it

  Serial first_serial = 0;
  Serial end_serial = 0;
  Serial horizon = 0;  ///< everything with a lower serial precedes it

  [[nodiscard]] bool is_known_to(const Clock& clock) const { return position < clock.at(stream_key(stream)); }
  [[nodiscard]] bool owns(Serial block_serial) const { return block_serial - first_serial < end_serial - first_serial; }
};

/// The started tasks that the host has not yet waited for: all that a new access could race with.
class LiveTasks {
 public:
  /// Gives the task its serials and its horizon. False once the serials are used up.
  bool start(const std::shared_ptr<Task>& task, std::uint64_t blocks);
  /// Forgets a task that was only tried. It must be the last one started.
  void withdraw(const Task& task);
  /// Forgets the tasks that precede everything still to come.
  void retire(const Clock& known_to_all);

  /// Null if the task has retired.
  [[nodiscard]] const Task* owner_of(Serial block) const;
  [[nodiscard]] bool empty() const { return by_serial_.empty(); }
  /// Whether a task that does not precede this one has started.
  [[nodiscard]] bool runs_beside_others(const Task& task) const {
    return task.horizon < task.first_serial || by_serial_.rbegin()->first != task.first_serial;
  }
  /// The lowest serial that the clock does not cover.
  [[nodiscard]] Serial horizon_of(const Clock& clock) const;

  [[nodiscard]] Serial next_serial() const { return next_serial_; }
  /// One serial outside any task's range, or 0 if there is none left. Safe to call from workers.
  Serial take_serial();

 private:
  std::map<Serial, std::shared_ptr<Task>> by_serial_;
  std::map<StreamId, std::deque<const Task*>> by_stream_;
  std::atomic<Serial> next_serial_{1};
};

LiveTasks& live_tasks();

}  // namespace warpcheck::sim
