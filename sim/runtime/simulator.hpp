#pragma once

#include <warpcheck/model.hpp>

#include <mutex>
#include <regex>

#include "models/device_profile.hpp"
#include "sim/platform/recursive_lock.hpp"
#include "sim/runtime/host_thread.hpp"
#include "sim/runtime/reporter.hpp"
#include "sim/runtime/streams.hpp"
#include "sim/runtime/transfer.hpp"
#include "sim/runtime/trial_budget.hpp"

namespace warpcheck::sim {

class Comparison;

/// How a launch is run. The command line sets it for the program, and a `warpcheck::device` may for its own launches.
struct RunSettings {
  const model* memory_model = nullptr;
  const models::DeviceProfile* device = nullptr;
  std::optional<std::uint64_t> seed;
  unsigned jobs = 0;
  std::uint64_t budget = 0;
};

/// The simulated GPU. There is one per process, and host threads take turns at it.
class Simulator {
 public:
  /// Holds the simulator for one call by the host.
  class Call {
   public:
    explicit Call(Simulator& simulator);
    Simulator* operator->() const { return simulator_; }
    Simulator& operator*() const { return *simulator_; }

   private:
    Simulator* simulator_;
    std::unique_lock<RecursiveLock> lock_;
  };

  /// Throws UsageError and std::system_error.
  Simulator();

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const RunSettings& settings() const { return settings_; }
  /// For a language whose default is not `ptx`. The command line overrides it.
  void prefer_model(const model& preferred);
  [[nodiscard]] CheckSettings check_settings(const RunSettings& settings) const;
  /// The cores over which it may spread work between launches, the caller's among them.
  [[nodiscard]] unsigned background_cores() const;
  /// Whether the findings of lambda launches count for the process even if the program reads them.
  [[nodiscard]] bool reports_every_launch() const { return !options_.command.empty() || reporter_.writes_files(); }
  /// Counts a launch, and says whether `--kernel` and `--launches` let it be checked.
  bool selects(const std::string& kernel);

  Reporter& reporter() { return reporter_; }
  /// Null unless the program is held to a record.
  Comparison* comparison() { return comparison_.get(); }
  Streams& streams() { return streams_; }
  HostThread& host() { return host_; }
  LazyTransfers& lazy_transfers() { return lazy_transfers_; }
  TrialBudget& trial_budget() { return trial_budget_; }
  RecursiveLock& mutex() { return mutex_; }

  /// Starts a task; false, with a gap in the report, if no serials are left.
  bool start(const std::shared_ptr<Task>& task, std::uint64_t blocks);

  /// Null if the device's memory is used up.
  void* allocate(std::size_t size, MemoryKind kind, const CallStack& where, const char* name = nullptr) const;

  /// Whether `--seed` would have led to the same state.
  bool is_repeatable = true;
  Trap trap = Trap::none;
  /// Of the launches that are not the lambda API's.
  abi::dialect dialect = abi::dialect::cuda;

 private:
  Options options_;
  RunSettings settings_;
  std::optional<std::regex> kernel_filter_;
  std::uint64_t selected_launches_ = 0;
  bool sees_all_writes_ = true;
  RecursiveLock mutex_;
  Reporter reporter_;
  std::shared_ptr<Comparison> comparison_;
  Streams streams_;
  HostThread host_;
  LazyTransfers lazy_transfers_;
  TrialBudget trial_budget_;
};

/// Made when the library is loaded, and never destroyed.
Simulator& simulator();

inline Simulator::Call call_simulator() { return Simulator::Call(simulator()); }

}  // namespace warpcheck::sim
