#pragma once

#include "sim/engine/launch.hpp"
#include "sim/runtime/simulator.hpp"

namespace warpcheck::sim {

/// One execution that the program does not see. It has run by the time it is constructed. If it is checked, it is
/// undone when it is destroyed.
class Attempt {
 public:
  struct Probes {
    std::optional<FillProbe> fill;
    std::optional<StaleLoadProbe> stale_load;
    Journal* journal = nullptr;
  };

  Attempt(Simulator& simulator, const Task& task, LaunchPlan plan, const CheckSettings& settings, Chooser& chooser,
          const Probes& probes);
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  ~Attempt();

  [[nodiscard]] const TaskChecks* checks() const { return checks_ ? &*checks_ : nullptr; }
  [[nodiscard]] const Trial& trial() const { return trial_; }
  [[nodiscard]] bool finished() const { return outcome_ == Outcome::finished; }
  [[nodiscard]] std::uint64_t events() const { return events_; }
  [[nodiscard]] const std::optional<finding>& deadlock() const { return deadlock_; }

 private:
  std::shared_ptr<Task> task_;
  Trial trial_;
  std::optional<TaskChecks> checks_;
  Outcome outcome_ = Outcome::abandoned;
  std::uint64_t events_ = 0;
  std::optional<finding> deadlock_;
};

}  // namespace warpcheck::sim
