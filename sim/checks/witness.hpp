#pragma once

#include <vector>
#include <warpcheck/report.hpp>

#include "sim/checks/journal.hpp"
#include "sim/order/task.hpp"

namespace warpcheck::sim {

/// Keeps an execution's events with their values, and cuts from them the few that show a fault.
class Witness final : public Journal {
 public:
  void add(const Entry& entry) override;
  [[nodiscard]] std::size_t size() const override { return steps_.size(); }
  /// Call it when the execution has ended, and before it is undone.
  void attach_to(std::vector<finding>& findings, const Task& task);

  struct Step : Entry {
    Pc instruction = 0;
    bool reads = false, writes = false;
    std::string location;
    /// What a plain load got, or a store left; as far as is shown.
    std::array<std::uint64_t, 2> bits{};
  };

 private:
  void collect_stored_value();

  std::vector<Step> steps_;
  std::optional<std::size_t> unlanded_;
};

}  // namespace warpcheck::sim
