#pragma once

#include <warpcheck/model.hpp>

#include <memory>

#include "sim/checks/access_set.hpp"
#include "sim/checks/journal.hpp"
#include "sim/checks/trial.hpp"
#include "sim/engine/observer.hpp"
#include "sim/order/task.hpp"

namespace warpcheck::sim {

/// Why a launch ended early in a way that a GPU would report.
enum class Trap : std::uint8_t { none, illegal_address, assertion, timeout, failure };

struct CheckSettings {
  ordering_rules rules;
  unsigned warp_size = 0;
  bool enabled = true;
  /// False once a kernel has run unchecked: from then on, what has been written is unknown.
  bool sees_all_writes = true;
  bool debugs = false;
};

/// What the checks keep for one execution of a task.
class TaskChecks final : public LaunchObserver {
 public:
  /// The task must have started.
  TaskChecks(std::shared_ptr<const Task> task, const CheckSettings& settings, Trial* trial = nullptr,
             Journal* journal = nullptr);
  ~TaskChecks() override;

  BlockObserver& block_started(Block& block) override;

  [[nodiscard]] const Task& task() const { return *task_; }
  [[nodiscard]] const ordering_rules& rules() const { return settings_.rules; }
  [[nodiscard]] const CheckSettings& settings() const { return settings_; }
  [[nodiscard]] Trial* trial() const { return trial_; }
  /// What a probe meets is not reported, since it changes what the kernel sees.
  [[nodiscard]] bool stops_at_faults() const {
    return settings_.debugs && (trial_ == nullptr || (!trial_->fill && !trial_->stale_load));
  }
  [[nodiscard]] Journal* journal() const { return journal_; }
  [[nodiscard]] Publications& publications() const {
    return trial_ != nullptr ? trial_->publications : global_publications();
  }
  FindingLog& log() { return log_; }
  [[nodiscard]] const FindingLog& log() const { return log_; }
  SplitUpdates& split_updates() { return split_updates_; }
  [[nodiscard]] const SplitUpdates& split_updates() const { return split_updates_; }

  /// The first of `NodePool::kChunk` nodes, or 0 if the pool is used up.
  std::uint32_t take_nodes();
  /// Whatever the task's threads learn of other tasks passes to those that wait for it.
  void add_acquired(const Clock& clock);
  [[nodiscard]] const Clock& acquired() const { return acquired_; }

  /// Closes memory that a kernel has freed, and gives its pages back once no worker can be looking at them.
  void wipe_at_end(const Allocation& allocation);

  void set_trap(Trap trap) { trap_ = trap; }
  [[nodiscard]] Trap trap() const { return trap_; }

 private:
  std::shared_ptr<const Task> task_;
  CheckSettings settings_;
  Trial* trial_;
  Journal* journal_;
  FindingLog log_;
  SplitUpdates split_updates_;
  std::mutex mutex_;
  std::vector<std::uint32_t> node_chunks_;
  std::vector<std::pair<Offset, std::size_t>> freed_;
  Clock acquired_;
  std::atomic<Trap> trap_{Trap::none};
};

}  // namespace warpcheck::sim
