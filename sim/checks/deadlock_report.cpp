#include "sim/checks/deadlock_report.hpp"

#include <fmt/format.h>

#include <map>

#include "sim/checks/describe.hpp"

namespace warpcheck::sim {

finding describe_deadlock(const Launch& launch, const Task& task) {
  struct Waiters {
    const Block* block;
    const Thread* first;
    std::uint64_t count;
  };
  // Those that poll come first: the others wait for them.
  std::map<std::pair<ThreadState, Pc>, Waiters> by_line;
  const std::vector<const Block*> resident = launch.resident_blocks();
  for (const Block* block : resident) {
    for (const Thread& thread : block->threads) {
      if (thread.state == ThreadState::exited) continue;
      ++by_line.try_emplace({thread.state, thread.waits_at}, Waiters{block, &thread, 0}).first->second.count;
    }
  }

  const std::uint64_t total = launch.plan().blocks;
  const std::uint64_t unstarted = total - launch.blocks_started();
  const std::uint64_t exited = launch.blocks_started() - resident.size();
  finding result{.kind = finding_kind::deadlock,
                 .message = "every thread waits for something that no thread will do",
                 .kernel = task.name};
  for (const auto& [line, waiters] : by_line) {
    const char* action = line.first == ThreadState::polling      ? "spins"
                         : line.first == ThreadState::at_barrier ? "waits at a block barrier"
                                                                 : "waits for its warp";
    result.sites.push_back(describe_wait(task, *waiters.block, *waiters.first, action));
    if (waiters.count > 1) result.sites.back().actor += fmt::format(" and {} more", waiters.count - 1);
  }
  result.notes.push_back(fmt::format("{} of {} blocks are resident; {} have exited and {} cannot start",
                                     resident.size(), total, exited, unstarted));
  if (!launch.deadlock_is_proved()) {
    result.notes.emplace_back("the waiting loop changes its own state, but no shared location changed in 2^28 steps");
  }
  result.help = unstarted > 0
                    ? fmt::format(
                          "{} holds {} of these blocks at once: launch no more than that, with "
                          "cudaLaunchCooperativeKernel, or split the kernel at the wait",
                          launch.plan().device->product, resident.size())
                    : "check that every path, early returns among them, signals or unlocks what others wait for";
  if (unstarted == 0 &&
      by_line.lower_bound({ThreadState::in_step, 0}) != by_line.lower_bound({ThreadState::at_barrier, 0})) {
    result.help =
        "these lanes run in lock step, so none leaves a loop before all do: take and free the lock inside the loop";
  }
  return result;
}

}  // namespace warpcheck::sim
