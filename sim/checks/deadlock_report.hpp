#pragma once

#include <warpcheck/report.hpp>

#include "sim/engine/launch.hpp"
#include "sim/order/task.hpp"

namespace warpcheck::sim {

finding describe_deadlock(const Launch& launch, const Task& task);

}  // namespace warpcheck::sim
