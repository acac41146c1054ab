#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "sim/runtime/lone_thread.hpp"

namespace warpcheck::sim {

class Simulator;

/// Checks what host code does to simulated memory. All host threads count as one.
class HostThread {
 public:
  explicit HostThread(Simulator& simulator) : simulator_(&simulator) {}

  void access(Offset offset, std::size_t size, Pc pc, Access access);
  std::uint64_t atomic(Offset offset, const AtomicOperation& operation, Pc pc);
  void fence(memory_order order, Pc pc);

  /// Runs host code as a task in a stream.
  void run_as(const std::shared_ptr<Task>& task, const std::function<void()>& function);

  /// The host calls the simulator: what it has done so far precedes what it issues from now on.
  void end_stretch();

 private:
  /// Null if the access needs no check for races.
  BlockChecks* checks_for(Offset offset, std::size_t size, Pc pc, Access access);
  BlockChecks* stretch();
  void report_new_faults();
  void let_device_run(Offset offset, std::size_t size);

  Simulator* simulator_;
  std::unique_ptr<LoneThread> stretch_;
  Time stretches_ = 0;
  /// No task is live, so nothing can race with the host.
  std::atomic<bool> is_alone_{false};
  /// Counts calls, any of which may free the allocation that a host thread remembers.
  std::atomic<std::uint64_t> calls_{0};
  std::uint64_t last_poll_ = 0;
  std::uint64_t fruitless_polls_ = 0;
  std::uint64_t plain_reads_ = 0;
  std::vector<Pc> reported_;
};

}  // namespace warpcheck::sim
