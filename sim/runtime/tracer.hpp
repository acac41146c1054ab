#pragma once

#include <atomic>
#include <chrono>
#include <map>

#include "sim/engine/launch.hpp"
#include "sim/engine/running.hpp"
#include "sim/explore/program.hpp"
#include "sim/memory/atomic_operation.hpp"
#include "sim/order/task.hpp"

#include <warpcheck/model.hpp>

namespace warpcheck::sim {

/// A compiled kernel as the explorer sees it. It runs one thread at a time, alone, puts in memory the value that each
/// read is to get, and notes what the thread does. Memory is left as it was.
class Tracer final : public explore::Program {
 public:
  struct Piece {
    std::size_t size;
    explore::Value initial;
  };

  Tracer(const LaunchPlan& plan, const Task& task, const ordering_rules& rules);

  [[nodiscard]] std::vector<explore::Placement> threads() const override;
  std::vector<explore::Step> run(unsigned thread, std::span<const explore::Value> inputs) override;
  explore::Value initial_value(explore::Location location) override { return pieces_.at(location).initial; }
  [[nodiscard]] explore::ThreadSet members_of(unsigned thread, explore::Location barrier) const override;
  [[nodiscard]] std::string name_of(explore::Location location) const override;
  [[nodiscard]] std::string describe(const explore::Node& node) const override;
  [[nodiscard]] std::string format(explore::Location location, explore::Value value) const override;

  [[nodiscard]] site site_of(const explore::Node& node, std::string action) const;
  /// Every location that any run has touched.
  [[nodiscard]] const std::map<Offset, Piece>& pieces() const { return pieces_; }

  // For the thread that is being traced.
  void access(Offset offset, std::size_t size, bool writes, bool is_aggregate, bool is_volatile, Pc pc);
  std::uint64_t atomic(Offset offset, const AtomicOperation& operation, Pc pc);
  void result_used();
  void fence(memory_order order, scope reach, Pc pc);
  void end_thread();
  /// With lanes, a barrier for those of the thread's warp.
  void barrier(abi::lane_mask lanes, Pc pc);
  void print(std::string_view text);
  void* shared_memory(const abi::shared_variable* variable, Pc pc);
  [[nodiscard]] void* grid_barrier() const { return plan_.grid_barrier; }
  [[noreturn]] void fail(Pc pc, std::string_view cause);

  /// Another OS thread may ask this.
  [[nodiscard]] bool has_run_one_thread_for(std::chrono::seconds long_time) const {
    return running_since_.load() < std::chrono::steady_clock::now() - long_time;
  }

 private:
  static constexpr auto kNotRunning = std::chrono::steady_clock::time_point::max();

  struct Visit {
    std::uint64_t state;
    std::size_t reads;
  };

  static void fiber_main();
  [[noreturn]] void stop(explore::Step last);
  [[nodiscard]] unsigned block_size() const { return static_cast<unsigned>(volume(plan_.block)); }
  void touch(Offset offset, std::size_t size, Pc pc);
  void stop_if_spinning(Pc pc);
  explore::Value read(explore::Step step);
  void land();

  LaunchPlan plan_;
  const Task* task_;
  ordering_rules rules_;
  SharedLayout shared_layout_;
  std::map<Offset, Piece> pieces_;

  unsigned thread_ = 0;
  std::span<const explore::Value> inputs_;
  std::size_t reads_ = 0;
  std::vector<explore::Step> steps_;
  std::vector<explore::Step> unlanded_;
  std::vector<Visit> since_last_effect_;
  std::string printed_;
  std::atomic<std::chrono::steady_clock::time_point> running_since_{kNotRunning};
  Context home_ = nullptr;
};

}  // namespace warpcheck::sim
