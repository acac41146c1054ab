#include "sim/runtime/access_entry.hpp"

#include <cstring>

#include "sim/checks/plain_access.hpp"
#include "sim/checks/quick_update.hpp"
#include "sim/engine/worker.hpp"
#include "sim/platform/image_section.hpp"
#include "sim/runtime/kernel_calls.hpp"
#include "sim/runtime/simulator.hpp"

namespace warpcheck::sim {
namespace {

/// Lets the last access land and, if the budget is spent, lets the scheduler in. A `sample` of 0 marks a strong access.
[[gnu::noinline]] void give_scheduler_a_turn(Thread& thread, Offset offset, std::size_t size, Pc pc, Hooked how,
                                             std::uint64_t sample) {
  // Only volatile and atomic accesses can count on lock step: the GPU's compiler may move the others.
  if (sample == 0 && warpcheck_running.lock_step) {
    let_access_land(thread);
    thread.block->worker->keep_step(thread, pc, true);
  }
  if (--warpcheck_running.budget >= 0) return;
  BlockChecks& checks = running_checks();
  const bool reads = how == Hooked::read || how == Hooked::read_range;
  if (checks.may_land_after_read(size) && reads) {
    warpcheck_running.budget = 0;
  } else {
    let_access_land(thread);
    if (--warpcheck_running.budget < 0) {
      checks.limit_deferred_reads();
      thread.block->worker->tick(thread, pc, sample);
    }
  }
  if (Trial* trial = checks.task().trial()) {
    if (how == Hooked::write || how == Hooked::write_range) checks.note_store(size);
    if (checks.task().settings().enabled) trial->snapshot.save(offset, size);
  }
}

inline void before_access(Thread& thread, Offset offset, std::size_t size, Pc pc, Hooked how, std::uint64_t sample) {
  if (warpcheck_running.budget > 0 && !warpcheck_running.lock_step) [[likely]] {
    --warpcheck_running.budget;
  } else {
    give_scheduler_a_turn(thread, offset, size, pc, how, sample);
  }
}

/// Whether a kernel may touch this address outside the arena: its constants, and what the compiler and the rewriter
/// keep for it in static storage.
bool is_permitted_stray(const void* address, std::size_t size, bool writes) {
  struct Known {
    const void* address;
    ImageSection section;
  };
  static thread_local constinit std::array<Known, 64> known{};
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  Known& entry = known.at(number / sizeof(void*) % known.size());
  if (entry.address != address) entry = {address, image_section_of(number)};
  if (writes || entry.section == ImageSection::none) return false;
  if (entry.section != ImageSection::writable) return true;
  const void* reference = nullptr;
  if (size == sizeof reference) std::memcpy(static_cast<void*>(&reference), address, size);
  if (!in_arena(reference)) return false;
  const Allocation* target = allocations().nearest(offset_of(reference));
  return target != nullptr && target->name != nullptr && target->offset == offset_of(reference);
}

[[noreturn]] void stop_at_invalid_pointer(const volatile void* address, Pc pc, Access access) {
  Thread& thread = calling_thread(pc, "an invalid pointer");
  running_checks().report_invalid_pointer(reinterpret_cast<std::uintptr_t>(address), pc, access);
  running_checks().task().set_trap(Trap::illegal_address);
  thread.block->worker->abandon_launch();
}

[[gnu::noinline]] std::uint64_t atomic_at(const volatile void* address, const AtomicOperation& operation, Pc pc) {
  const Offset offset = offset_of(address);
  Thread* thread = current_thread();
  if (thread == nullptr) {
    return in_arena(address) ? simulator().host().atomic(offset, operation, pc)
                             : operation.perform_unchecked(address_of(offset), Space::shared);
  }
  const std::size_t size = operation.size();
  if (!in_arena(address)) stop_at_invalid_pointer(address, pc, Access(Strength::atomic, operation.form()));
  if (warpcheck_running.tracer != nullptr) return warpcheck_running.tracer->atomic(offset, operation, pc);
  before_access(*thread, offset, size, pc, Hooked::volatile_read, 0);
  if (is_aligned(offset, size)) return running_checks().atomic(offset, operation, pc);
  running_checks().report_misaligned(offset, size, pc, Access(Strength::atomic, operation.form()));
  std::uint64_t found = 0;
  std::memcpy(&found, address_of(offset), size);
  const std::uint64_t result = operation.writes_over(found) ? operation.apply(found, space_of(offset)) : found;
  std::memcpy(address_of(offset), &result, size);
  return found;
}

[[gnu::noinline]] std::uint64_t after_polling(Offset offset, std::uint64_t found, Pc pc) noexcept {
  Thread& thread = *current_thread();
  running_checks().keeping_last_read([&] { thread.block->worker->polled(thread, pc, mix(offset, found)); });
  return found;
}

template <Space S, class Word>
[[gnu::always_inline]] inline std::uint64_t after_update(Offset offset, const AtomicOperation& operation, Word found,
                                                         Pc pc) {
  if (operation.writes_over(found) && static_cast<Word>(operation.apply(found, S)) != found) [[likely]] {
    warpcheck_running.thread->block->worker->note_progress();
    if (S == Space::shared && sizeof(Word) == kWordSize && !warpcheck_running.lock_step)
      running_checks().start_counting(operation, pc);
    return found;
  }
  return operation.op() == abi::operation::store ? found : after_polling(offset, found, pc);
}

template <Space S, class Word>
[[gnu::noinline, gnu::flatten]] std::uint64_t update_unchecked(Offset offset, abi::atomic_form form,
                                                               std::uint64_t operand, std::uint64_t expected,
                                                               Pc pc) noexcept {
  const AtomicOperation operation(form, operand, expected);
  const auto change = [&](std::uint64_t found) {
    return operation.writes_over(found) ? operation.apply(found, S) : found;
  };
  Word& word = *reinterpret_cast<Word*>(address_of(offset));
  // A locked instruction waits out a miss with nothing else to do, and later blocks mostly go on to the next stretch.
  if (S == Space::global) __builtin_prefetch(address_of(offset + kStretch));
  const auto found = static_cast<Word>(S == Space::global ? update_bits(&word, sizeof word, change)
                                                          : std::exchange(word, static_cast<Word>(change(word))));
  return after_update<S>(offset, operation, found, pc);
}

template <Space S, Company With, class Word>
[[gnu::noinline, gnu::flatten]] std::uint64_t update_checked(Offset offset, abi::atomic_form form,
                                                             std::uint64_t operand, std::uint64_t expected,
                                                             Pc pc) noexcept {
  const AtomicOperation operation(form, operand, expected);
  if (With == Company::others) running_checks().approach(offset, 1);
  const std::optional<Word> found = running_checks().quick_update<S, With, Word>(offset, operation, pc);
  return found ? after_update<S>(offset, operation, *found, pc) : atomic_at(address_of(offset), operation, pc);
}

template <class Word>
[[gnu::always_inline]] inline std::uint64_t update_word(Offset offset, abi::atomic_form form, std::uint64_t operand,
                                                        std::uint64_t expected, Pc pc) {
  BlockChecks& checks = running_checks();
  --warpcheck_running.budget;
  if (space_of(offset) == Space::shared) {
    return checks.is_enabled() ? update_checked<Space::shared, Company::none, Word>(offset, form, operand, expected, pc)
                               : update_unchecked<Space::shared, Word>(offset, form, operand, expected, pc);
  }
  if (checks.is_hot(offset, {form, operand, expected}, pc)) return checks.update_together(form, operand, pc);
  if (!checks.is_enabled()) return update_unchecked<Space::global, Word>(offset, form, operand, expected, pc);
  return holds_lease(offset)
             ? update_checked<Space::global, Company::none, Word>(offset, form, operand, expected, pc)
             : update_checked<Space::global, Company::others, Word>(offset, form, operand, expected, pc);
}

[[gnu::noinline]] std::uint64_t unusual_atomic(const volatile void* address, abi::atomic_form form,
                                               std::uint64_t operand, std::uint64_t expected, Pc pc) noexcept {
  // The scheduler's turn is no reason for an update to take the slow path, which would slow the block's later ones.
  Thread* thread = current_thread();
  const AtomicOperation operation(form, operand, expected);
  if (warpcheck_running.observer == nullptr || thread->block->launch->plan().chooser != nullptr ||
      warpcheck_running.lock_step || operation.size() != 4 || (offset_of(address) & ~(kArenaSize - 4)) != 0)
    return atomic_at(address, operation, pc);
  before_access(*thread, offset_of(address), 4, pc, Hooked::volatile_read, 0);
  return update_word<std::uint32_t>(offset_of(address), form, operand, expected, pc);
}

void fence_at(memory_order order, scope reach, Pc pc) {
  Thread* thread = current_thread();
  if (thread == nullptr) {
    simulator().host().fence(order, pc);
    return;
  }
  let_access_land(*thread);
  warpcheck_running.tracer != nullptr ? warpcheck_running.tracer->fence(order, reach, pc)
                                      : running_checks().fence(order, reach, pc);
}

}  // namespace

template <Space S, std::size_t Size, bool Writes>
[[gnu::flatten]] void on_scalar_access(Offset offset, std::uintptr_t pc) noexcept {
  if (S == Space::global) running_checks().approach(offset, Size);
  running_checks().plain_scalar<S, Size, Writes>(offset, pc);
}

#define SCALAR_ENTRIES(size)                                                                     \
  template WARPCHECK_API void on_scalar_access<Space::shared, size, false>(Offset, Pc) noexcept; \
  template WARPCHECK_API void on_scalar_access<Space::shared, size, true>(Offset, Pc) noexcept;  \
  template WARPCHECK_API void on_scalar_access<Space::global, size, false>(Offset, Pc) noexcept; \
  template WARPCHECK_API void on_scalar_access<Space::global, size, true>(Offset, Pc) noexcept;
SCALAR_ENTRIES(1)
SCALAR_ENTRIES(2)
SCALAR_ENTRIES(4)
SCALAR_ENTRIES(8)
SCALAR_ENTRIES(16)

void on_spent_budget(const void* address, std::size_t size, Hooked how, std::uintptr_t pc) noexcept {
  ++warpcheck_running.budget;
  on_access(address, size, how, pc);
}

void on_access(const void* address, std::size_t size, Hooked how, std::uintptr_t pc) noexcept {
  const bool writes = how == Hooked::write || how == Hooked::volatile_write || how == Hooked::write_range;
  const bool is_range = how >= Hooked::read_range;
  const Offset offset = offset_of(address);
  const std::size_t alignment = is_range ? 1 : std::min<std::size_t>(size, 8);
  const bool is_volatile =
      (how == Hooked::volatile_read || how == Hooked::volatile_write) && size <= 8 && is_aligned(offset, alignment);
  const Access access(is_volatile ? Strength::volatile_access : Strength::plain,
                      writes ? abi::operation::store : abi::operation::load, is_range ? Access::kAggregate : size);
  const bool is_simulated = offset < kArenaSize && size <= kArenaSize - offset;
  Thread* thread = current_thread();
  if (size == 0) return;
  if (thread == nullptr) {
    if (is_simulated) simulator().host().access(offset, size, pc, access);
    return;
  }
  if (!is_simulated) {
    if (!is_permitted_stray(address, size, writes)) stop_at_invalid_pointer(address, pc, access);
    return;
  }

  if (warpcheck_running.tracer != nullptr) {
    warpcheck_running.tracer->access(offset, size, writes, is_range, is_volatile, pc);
    return;
  }
  before_access(*thread, offset, size, pc, how, is_volatile ? 0 : offset);
  BlockChecks& checks = running_checks();
  if (!is_aligned(offset, alignment)) checks.report_misaligned(offset, alignment, pc, access);
  if (is_volatile) {
    checks.volatile_access(offset, size, writes, pc);
  } else {
    warpcheck_running.stored = warpcheck_running.stored || writes;
    checks.plain(offset, size, pc, access);
  }
}

std::uint64_t on_atomic(const volatile void* address, abi::atomic_form form, std::uint64_t operand,
                        std::uint64_t expected, Pc pc) noexcept {
  const Offset offset = offset_of(address);
  const std::size_t size = AtomicOperation(form, operand, expected).size();
  if (warpcheck_running.budget <= 0 || warpcheck_running.lock_step || size < 4 || (offset & ~(kArenaSize - size)) != 0)
      [[unlikely]]
    return unusual_atomic(address, form, operand, expected, pc);
  return size == 4 ? update_word<std::uint32_t>(offset, form, operand, expected, pc)
                   : update_word<std::uint64_t>(offset, form, operand, expected, pc);
}

void on_result_used() noexcept {
  if (warpcheck_running.observer != nullptr) running_checks().result_used();
  if (warpcheck_running.tracer != nullptr) warpcheck_running.tracer->result_used();
}

std::uint64_t on_std_atomic(const volatile void* address, abi::atomic_form form, std::uint64_t operand,
                            std::uint64_t expected, std::uintptr_t pc) noexcept {
  const AtomicOperation operation(form, operand, expected);
  const bool in_kernel = warpcheck_running.thread != nullptr;
  const bool is_static_guard =
      in_kernel && !in_arena(address) && operation.op() == abi::operation::load && operation.size() == 1;
  if (is_static_guard) return operation.perform_unchecked(address_of(offset_of(address)), Space::shared);
  give_notice(pc,
              "std::atomic is simulated here, but nvcc rejects it in a kernel; use warpcheck::atomic or cuda::atomic");
  const std::uint64_t found = atomic_at(address, operation, pc);
  if (operation.op() != abi::operation::store) on_result_used();
  return found;
}

void on_std_fence(memory_order order, std::uintptr_t pc) noexcept { fence_at(order, scope::system, pc); }

void on_basic_block(std::uintptr_t pc) noexcept {
  Thread& thread = *current_thread();
  let_access_land(thread);
  thread.block->worker->keep_step(thread, pc, false);
}

void on_stack_overflow(std::uintptr_t pc) noexcept {
  stop_kernel(pc, Trap::illegal_address, "a stack overflow (a thread has 768 KiB of stack)");
}

}  // namespace warpcheck::sim

namespace warpcheck::abi {

void fence(memory_order order, scope reach) noexcept { sim::fence_at(order, reach, WARPCHECK_CALLER); }

}  // namespace warpcheck::abi
