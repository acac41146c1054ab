#pragma once

#include <memory>

#include "sim/order/task.hpp"

namespace warpcheck::sim {

/// Work in a stream.
class Operation {
 public:
  enum class Progress : std::uint8_t {
    done,
    advanced,
    waiting,
    deadlocked,
  };

  explicit Operation(Task task) : task_(std::make_shared<Task>(std::move(task))) {}
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;
  virtual ~Operation() = default;

  /// Runs as far as it can. With `unaided`, nothing else will happen until it does, and it never answers `waiting`.
  virtual Progress advance(bool unaided) = 0;
  /// Ends it after it has answered `deadlocked`.
  virtual void give_up() {}
  /// What it came to know, beyond what preceded it in its stream.
  [[nodiscard]] virtual Clock learned() const { return {}; }

  [[nodiscard]] const std::shared_ptr<Task>& task() const { return task_; }

 private:
  std::shared_ptr<Task> task_;
};

}  // namespace warpcheck::sim
