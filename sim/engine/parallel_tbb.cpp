#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <map>

#include "sim/engine/fork_join.hpp"
#include "sim/engine/parallel.hpp"
#include "sim/platform/cores.hpp"

namespace warpcheck::sim {
namespace {

/// An arena of our own keeps the program's TBB tasks off the threads that run kernels.
tbb::task_arena& arena_of(unsigned cores) {
  static auto& arenas = *new std::map<unsigned, tbb::task_arena>;
  return arenas.try_emplace(cores, static_cast<int>(cores)).first->second;
}

}  // namespace

void run_on_cores(unsigned count, const std::function<void(unsigned)>& work) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, std::max(count, available_cores()));
  arena_of(count).execute([&] {
    fork_and_join(work, [&](const auto& each) { tbb::parallel_for(0U, count, each, tbb::simple_partitioner()); });
  });
}

// The same threads run kernels, and so they are up and awake when a launch follows.
void run_in_background(unsigned cores, unsigned helpers, const std::function<void()>& work) {
  static char fork = 0;
  tbb::task_arena& arena = arena_of(std::min(cores, available_cores()));
  for (unsigned helper = 0; helper < helpers; ++helper) {
    auto* const job = new std::function(work);
    WARPCHECK_TELL_TSAN(release, &fork);
    arena.enqueue([job] {
      WARPCHECK_TELL_TSAN(acquire, &fork);
      (*job)();
      delete job;
    });
  }
}

}  // namespace warpcheck::sim
