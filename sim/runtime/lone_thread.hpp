#pragma once

#include "sim/checks/block_checks.hpp"

namespace warpcheck::sim {

/// Lets the host, or a copy, be checked as the only thread of a block of its own.
class LoneThread {
 public:
  /// The task must have started.
  LoneThread(std::shared_ptr<const Task> task, const CheckSettings& settings) : task_(std::move(task), settings) {
    block_.reset({1, 1, 1}, settings.warp_size, false);
    checks_.begin(task_, block_);
    checks_.thread_entered(block_.threads.front());
  }

  BlockChecks& checks() { return checks_; }
  [[nodiscard]] const TaskChecks& task() const { return task_; }

  /// Returns what the thread has come to know.
  Clock finish() {
    Clock learned = checks_.order().learned();
    block_.threads.front().state = ThreadState::exited;
    checks_.block_ended();
    return learned;
  }

  std::size_t faults_reported = 0;

 private:
  TaskChecks task_;
  Block block_;
  BlockChecks checks_;
};

}  // namespace warpcheck::sim
