#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <map>

#include "sim/engine/fork_join.hpp"
#include "sim/engine/parallel.hpp"
#include "sim/platform/cores.hpp"

namespace warpcheck::sim {

void run_on_cores(unsigned count, const std::function<void(unsigned)>& work) {
  // An arena of our own keeps the program's TBB tasks off the threads that run kernels.
  static auto& arenas = *new std::map<unsigned, tbb::task_arena>;
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, std::max(count, available_cores()));
  arenas.try_emplace(count, static_cast<int>(count)).first->second.execute([&] {
    fork_and_join(work, [&](const auto& each) { tbb::parallel_for(0U, count, each, tbb::simple_partitioner()); });
  });
}

}  // namespace warpcheck::sim
