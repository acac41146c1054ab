// `warpcheck diff`: holds each launch to a record. After each, the program goes on with the GPU's memory, so that a
// difference, legal or not, never reaches the next.
#pragma once

#include <warpcheck/model.hpp>

#include <functional>

#include "sim/checks/journal.hpp"
#include "sim/diff/judge.hpp"
#include "sim/diff/launch_memory.hpp"
#include "sim/engine/chooser.hpp"
#include "sim/order/task.hpp"
#include "sim/report/hardware_summary.hpp"

namespace warpcheck::sim {

/// Ways to run the launch again, from memory as it is, unseen by the program.
struct Reruns {
  /// Leaves its results in memory. False if it did not end.
  std::function<bool(Chooser&, Journal&)> run;
  /// Calls back with each state that the model allows in memory. False if some may be missing.
  std::function<bool(const model&, const std::function<void()>&)> explore;
  const model* chosen_model;
};

class Comparison {
 public:
  /// Throws UsageError and std::system_error.
  explicit Comparison(const std::string& path);

  /// Gives the launch the inputs that it had on the GPU.
  void start_launch(const Task& task, results& found);
  /// `found` has what the checks found in the launch.
  void end_launch(const Task& task, const Reruns& reruns, results& found);
  /// For the end of the program.
  [[nodiscard]] results finish();

  [[nodiscard]] const HardwareSummary& summary() const { return summary_; }

 private:
  using Differing = std::map<const Allocation*, Versions>;

  Bytes& on_hardware(const record::Buffer& buffer, const Bytes& news);
  void part_ways(const site& where, const std::string& how, results& found);
  [[nodiscard]] std::map<const Allocation*, Judgement> judge(Differing differing, const Reruns& reruns) const;
  void report(const Task& task, const Allocation& buffer, const Judgement& judgement, results& found) const;
  void compare_states(const Task& task, const Reruns& reruns, results& found);

  record::Record record_;
  HardwareSummary summary_;
  std::map<std::pair<std::uint64_t, std::string>, Bytes> hardware_;
  bool has_parted_ = false;

  // Of the running launch.
  const Task* task_ = nullptr;
  std::optional<BufferPairs> pairs_;
  std::optional<SavedMemory> before_;
  bool inputs_differed_ = false;
};

}  // namespace warpcheck::sim
