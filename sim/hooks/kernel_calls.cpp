// The usual cases of the calls that kernels make most.
#include "sim/runtime/kernel_calls.hpp"

#include <warpcheck/detail/bits.hpp>
#include <warpcheck/detail/direct_atomic.hpp>

#include "sim/checks/quick_update.hpp"
#include "sim/runtime/access_entry.hpp"
#include "sim/runtime/build.hpp"

namespace warpcheck::abi {
namespace {

// Before any static object of the program can launch a kernel.
[[gnu::constructor(101)]] void introduce_hooks() { sim::on_hooks_loaded(sim::kBuild); }

WARPCHECK_INLINE void note_result_used() {
  if (warpcheck_running.observer == nullptr || sim::running_checks().is_enabled()) sim::on_result_used();
}

WARPCHECK_INLINE std::uint64_t atomic_from(sim::Pc pc, const volatile void* address, atomic_form form,
                                           std::uint64_t operand, std::uint64_t expected) {
  const sim::Offset offset = sim::offset_of(address);
  if (warpcheck_running.budget > 0 && operand != 0) {
    sim::BlockChecks& checks = sim::running_checks();
    // Histograms and counters in shared memory take no further call.
    if (checks.counts_in_shared(offset, form, pc)) {
      --warpcheck_running.budget;
      auto& word = *reinterpret_cast<std::uint32_t*>(sim::address_of(offset));
      return std::exchange(word, word + static_cast<std::uint32_t>(operand));
    }
    if (checks.joins_postponed(offset, form, pc) && sim::Worker::can_sweep_on()) {
      --warpcheck_running.budget;
      sim::Thread& thread = *warpcheck_running.thread;
      thread.operand = operand;
      thread.block->postpone(thread);
      return sim::Worker::sweep_on();
    }
  }
  return sim::on_atomic(address, form, operand, expected, pc);
}

}  // namespace

[[gnu::flatten]] void end_thread() noexcept {
  if (!sim::Worker::sweep_past_exit()) sim::on_thread_exit();
}

[[gnu::flatten]] void block_barrier() noexcept {
  if (sim::Worker::can_sweep_on() &&
      warpcheck_running.thread->block->is_same_goal(warpcheck_running.sweep_goal, WARPCHECK_CALLER)) [[likely]] {
    sim::Worker::sweep_on();
  } else {
    sim::on_barrier(WARPCHECK_CALLER);
  }
}

[[gnu::flatten]] void* shared_memory(const shared_variable* variable) noexcept {
  if (warpcheck_running.observer != nullptr) {
    const auto& [known, address] = warpcheck_running.thread->block->recent_shared(variable);
    if (known == variable) return address;
  }
  return sim::on_shared_variable(variable, WARPCHECK_CALLER);
}

[[gnu::flatten]] std::uint64_t atomic(const volatile void* address, atomic_form form, std::uint64_t operand,
                                      std::uint64_t expected) noexcept {
  return atomic_from(WARPCHECK_CALLER, address, form, operand, expected);
}

[[gnu::flatten]] std::uint64_t refused_atomic(const volatile void* address, atomic_form form, std::uint64_t operand,
                                              std::uint64_t expected) noexcept {
  if (warpcheck_direct.allowance < 0) [[unlikely]] {
    warpcheck_direct.allowance = 0;
    if (warpcheck_direct.shared != 0) {
      warpcheck_running.thread->block->worker->note_progress();
      warpcheck_direct.allowance = sim::Worker::kQuantum;
      warpcheck_running.budget = 0;
    }
  }
  return atomic_from(WARPCHECK_CALLER, address, form, operand, expected);
}

std::uint64_t use_result(std::uint64_t bits) noexcept {
  note_result_used();
  return bits;
}

float use_float(std::uint64_t bits) noexcept {
  note_result_used();
  return detail::from_bits<float>(bits);
}

double use_double(std::uint64_t bits) noexcept {
  note_result_used();
  return detail::from_bits<double>(bits);
}

}  // namespace warpcheck::abi
