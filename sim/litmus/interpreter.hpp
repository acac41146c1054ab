#pragma once

#include "sim/litmus/test.hpp"

namespace warpcheck::litmus {

/// A litmus test as the explorer sees it. Dependencies go by syntax.
class Interpreter final : public explore::Program {
 public:
  explicit Interpreter(const Test& test) : test_(&test) {}

  [[nodiscard]] std::vector<explore::Placement> threads() const override;
  std::vector<explore::Step> run(unsigned thread, std::span<const Value> inputs) override;
  Value initial_value(explore::Location location) override;
  [[nodiscard]] explore::ThreadSet members_of(unsigned thread, explore::Location barrier) const override;
  bool depends(const explore::Node& write, const explore::Node& read) override;
  [[nodiscard]] std::string name_of(explore::Location location) const override { return test_->locations[location]; }
  [[nodiscard]] std::string describe(const explore::Node& node) const override;

  /// A register's value when its thread has ended at this step.
  [[nodiscard]] static Value register_at(const explore::Node& end, const std::string& name);

 private:
  const Test* test_;
};

}  // namespace warpcheck::litmus
