

#include "sim/engine/parallel.hpp"

namespace warpcheck::sim {

void run_on_cores(unsigned count, const std::function<void(unsigned)>& work) {
#pragma omp parallel for num_threads(count) schedule(static, 1)
  for (unsigned index = 0; index < count; ++index) work(index);
}

}  // namespace warpcheck::sim
