// The one seam to oneTBB or OpenMP.
#pragma once

#include <functional>

namespace warpcheck::sim {

/// Calls `work` with each index below `count`, in parallel as far as threads are free, and waits for all.
void run_on_cores(unsigned count, const std::function<void(unsigned)>& work);
/// Starts `work` on `helpers` threads other than the caller's, out of `cores`, and does not wait.
void run_in_background(unsigned cores, unsigned helpers, const std::function<void()>& work);

}  // namespace warpcheck::sim
