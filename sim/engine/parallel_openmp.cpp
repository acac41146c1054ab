#include <thread>

#include "sim/engine/fork_join.hpp"
#include "sim/engine/parallel.hpp"

namespace warpcheck::sim {

void run_on_cores(unsigned count, const std::function<void(unsigned)>& work) {
  fork_and_join(work, [&](const auto& each) {
#pragma omp parallel for num_threads(count) schedule(static, 1)
    for (unsigned index = 0; index < count; ++index) each(index);
  });
}

// OpenMP has no work that outlives its region.
void run_in_background(unsigned /*cores*/, unsigned helpers, const std::function<void()>& work) {
  for (unsigned helper = 0; helper < helpers; ++helper) std::thread(work).detach();
}

}  // namespace warpcheck::sim
