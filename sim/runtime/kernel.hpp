#pragma once

#include <functional>

#include "sim/runtime/explore_launch.hpp"
#include "sim/runtime/simulator.hpp"

namespace warpcheck::sim {

struct LaunchRequest {
  abi::bound_kernel kernel;
  abi::index3 grid;
  abi::index3 block;
  std::size_t dynamic_shared;
  std::size_t shared_limit;
  void* grid_barrier;  ///< a zeroed word of device memory if the launch is cooperative
  CallStack where;
  RunSettings settings;
  /// Takes the launch's results when it ends. If null, they go to the program's report.
  std::function<void(results)> receive;
  /// If set, the launch is explored too.
  std::function<void(std::unique_ptr<LaunchOutcomes>)> receive_outcomes;
};

/// Why the device would refuse the launch; empty if it would not.
std::string why_illegal(const LaunchRequest& request);

/// The launch must be legal. Takes over the kernel's closure.
void issue_kernel(Simulator& simulator, StreamId stream, LaunchRequest request);

}  // namespace warpcheck::sim
