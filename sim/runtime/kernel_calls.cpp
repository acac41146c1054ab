#include "sim/runtime/kernel_calls.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <ctime>

#include "sim/checks/debugger.hpp"
#include "sim/checks/describe.hpp"
#include "sim/engine/worker.hpp"
#include "sim/runtime/build.hpp"
#include "sim/runtime/simulator.hpp"

namespace warpcheck::sim {
namespace {

void* place_shared_variable(Block& block, const abi::shared_variable* variable, Pc pc) {
  SharedLayout& layout = block.launch->shared_layout();
  const LaunchPlan& plan = block.launch->plan();
  const std::optional<Offset> placed = layout.place(variable, pc);
  if (!placed) stop_kernel(pc, Trap::failure, "more shared variables than the simulator holds");
  if (layout.total_bytes() > plan.shared_limit || layout.static_bytes() > plan.device->shared_per_block) {
    stop_kernel(pc, Trap::failure,
                fmt::format("its {} bytes of shared memory, more than the device allows", layout.total_bytes()));
  }
  return (block.recent_shared(variable) = {variable, address_of(block.slot + *placed)}).second;
}

}  // namespace

void on_hooks_loaded(const char* build) noexcept {
  if (std::string_view(build) == kBuild) return;
  fmt::print(stderr, "warpcheck: this program was built with another version of warpcheck; build it again\n");
  _exit(kExitUsage);
}

void on_thread_exit() noexcept {
  if (warpcheck_sprint_width != 0) {
    Block& block = *warpcheck_running.thread->block;
    if (block.worker->sprint_into_next_block(block)) return;
  }
  Thread& thread = *current_thread();
  warpcheck_running.tracer != nullptr ? warpcheck_running.tracer->end_thread()
                                      : thread.block->worker->end_thread(thread);
}

void on_barrier(Pc pc) noexcept {
  if (warpcheck_running.tracer != nullptr) {
    warpcheck_running.tracer->barrier(0, pc);
    return;
  }
  Thread& thread = calling_thread(pc, "a barrier");
  thread.block->worker->block_barrier(thread, pc);
}

void* on_shared_variable(const abi::shared_variable* variable, Pc pc) noexcept {
  const Thread* thread = warpcheck_running.thread;
  // Host code may name a shared variable in a branch that it never takes. Slot 0 belongs to no block.
  if (thread == nullptr) return address_of(kGroupSize);
  return warpcheck_running.tracer != nullptr ? warpcheck_running.tracer->shared_memory(variable, pc)
                                             : place_shared_variable(*thread->block, variable, pc);
}

void refuse_host_call(Pc pc) {
  simulator().reporter().add_gap(
      fmt::format("{}: host code calls a function that only a kernel may call", describe_line(capture_stack(pc))));
  std::exit(kExitIncomplete);
}

void give_notice(Pc pc, std::string_view text) {
  if (warpcheck_running.observer == nullptr) return;
  static thread_local constinit std::array<std::pair<Pc, Serial>, 16> noted{};
  TaskChecks& checks = running_checks().task();
  const std::pair here(pc, checks.task().first_serial);
  if (std::exchange(noted.at(pc % noted.size()), here) == here) return;
  const OutsideKernel describing;
  checks.log().add_notice(fmt::format("{}: {}", describe_line(capture_stack(pc)), text));
}

void stop_kernel(Pc pc, Trap trap, std::string_view what) {
  Thread& thread = calling_thread(pc, what);
  BlockChecks& checks = running_checks();
  // The thread never resumes, and its stack may be all but used up.
  warpcheck_running = {};
  const Task& task = checks.task().task();
  checks.task().set_trap(trap);
  checks.task().log().add_gap(fmt::format("{}: {} was stopped in {} by {}", describe_line(capture_stack(pc)), task.name,
                                          describe_actor(task, checks.order().serial(), thread.index), what));
  if (checks.task().stops_at_faults()) stop_in_debugger(pc, fmt::format("the kernel is stopped by {}\n", what));
  thread.block->worker->abandon_launch();
}

}  // namespace warpcheck::sim

namespace warpcheck::abi {

std::uint64_t block_vote(bool vote) noexcept {
  sim::Thread& thread = sim::calling_thread(WARPCHECK_CALLER, "a barrier with a vote");
  return thread.block->worker->block_vote(thread, WARPCHECK_CALLER, vote);
}

std::uint64_t warp_collective(warp_operation op, lane_mask mask, std::uint64_t value, unsigned argument,
                              unsigned width) noexcept {
  if (warpcheck_running.tracer != nullptr && op == warp_operation::sync) [[unlikely]] {
    warpcheck_running.tracer->barrier(mask, WARPCHECK_CALLER);
    return 0;
  }
  sim::Thread& thread = sim::calling_thread(WARPCHECK_CALLER, "a shuffle or a vote");
  sim::WarpCall& call = thread.block->warp_calls[thread.index];
  call.value = value;
  call.argument = argument;
  call.width = width;
  return thread.block->worker->warp_collective(thread, WARPCHECK_CALLER, op, mask);
}

lane_mask active_lanes() noexcept {
  sim::Thread& thread = sim::calling_thread(WARPCHECK_CALLER, "__activemask");
  return thread.block->worker->active_lanes(thread, WARPCHECK_CALLER);
}

unsigned* grid_barrier_word() noexcept {
  if (warpcheck_running.tracer != nullptr) return static_cast<unsigned*>(warpcheck_running.tracer->grid_barrier());
  return static_cast<unsigned*>(
      sim::calling_thread(WARPCHECK_CALLER, "a grid barrier").block->launch->plan().grid_barrier);
}

std::uint64_t cycles() noexcept {
  if (!in_kernel()) return static_cast<std::uint64_t>(std::clock());
  sim::Thread& thread = sim::calling_thread(WARPCHECK_CALLER, "a clock");
  return thread.block->worker->read_clock(thread, WARPCHECK_CALLER);
}

std::ptrdiff_t index_out_of_range(std::ptrdiff_t index, std::size_t length, const char* name) noexcept {
  if (!in_kernel()) return index;
  sim::calling_thread(WARPCHECK_CALLER, "an overrun");
  sim::running_checks().report_local_overrun(index, length, name, WARPCHECK_CALLER);
  return 0;
}

void trap(const char* what) noexcept { sim::stop_kernel(WARPCHECK_CALLER, sim::Trap::failure, what); }

bool in_kernel() noexcept { return warpcheck_running.thread != nullptr; }

void unsupported(const char* feature) noexcept {
  const std::string what = fmt::format("{}, which warpcheck does not support", feature);
  if (in_kernel()) sim::stop_kernel(WARPCHECK_CALLER, sim::Trap::failure, what);
  sim::simulator().reporter().add_gap(
      fmt::format("{}: the program uses {}", sim::describe_line(sim::capture_stack(WARPCHECK_CALLER)), what));
}

}  // namespace warpcheck::abi
