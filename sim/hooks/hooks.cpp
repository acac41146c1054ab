// What code compiled with -fsanitize=thread calls, in place of ThreadSanitizer's own runtime. This file is linked into
// the checked program itself, so that the commonest accesses cost one direct call. Inline functions have to be expanded
// here, or the linker may pick the program's instrumented copies.
#include <cstring>

#include "sim/checks/first_access.hpp"
#include "sim/engine/fiber.hpp"
#include "sim/engine/running.hpp"
#include "sim/runtime/access_entry.hpp"
#include "sim/runtime/host_library.hpp"

#define CALLER reinterpret_cast<std::uintptr_t>(__builtin_return_address(0))

namespace warpcheck::sim {
namespace {

WARPCHECK_INLINE bool is_own(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) - warpcheck_running.stack_low < warpcheck_running.stack_span;
}

WARPCHECK_INLINE void any_access(const void* address, std::size_t size, Hooked how, std::uintptr_t pc) {
  if (in_arena(address) || (!is_own(address) && address != warpcheck_running.closure))
    on_access(address, size, how, pc);
}

template <std::size_t Size, bool Writes>
[[gnu::noinline]] void unusual_scalar_access(const void* address, std::uintptr_t pc) {
  any_access(address, Size, Writes ? Hooked::write : Hooked::read, pc);
}

template <std::size_t Size, bool Writes>
WARPCHECK_INLINE bool is_nothing_new(Offset offset, Record stamp) {
  const Record differences = Cells<Size>(offset).load(Writes ? Plane::writes : Plane::reads).differences(stamp);
  return (differences & (Writes ? warpcheck_running.write_match : warpcheck_running.read_match)) == 0;
}

template <Space S, Company With, std::size_t Size, bool Writes>
[[gnu::noinline, gnu::flatten]] void check_scalar(const void* address, std::uintptr_t pc) {
  const Offset offset = offset_of(address);
  BlockChecks& checks = running_checks();
  if constexpr (S == Space::global && With == Company::none) {
    if ((Size == 4 || Size == 8) && checks.repeats_last_race(offset, pc, Writes)) return;
    if (!holds_lease(offset)) [[unlikely]] {
      check_scalar<S, Company::others, Size, Writes>(address, pc);
      return;
    }
  }
  if ((With == Company::others && !checks.is_common_ground(offset)) ||
      !checks.first_scalar<S, With, Size, Writes>(offset, pc)) [[unlikely]]
    on_scalar_access<S, Size, Writes>(offset, pc);
}

/// It has to be expanded in the hook, and reads the return address only where that is needed.
template <std::size_t Size, bool Writes>
WARPCHECK_INLINE void scalar_access(const void* address) {
  constexpr unsigned kAlignmentBits = __builtin_ctz(Size < 8 ? Size : 8);
  constexpr unsigned kSpaceShift = __builtin_ctzll(kGlobalStart);
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  // The rotation makes a misaligned address look far from both spaces.
  const std::uintptr_t rotated = number >> kAlignmentBits | number << (-kAlignmentBits & 63U);
  const std::uintptr_t space = (rotated >> (kSpaceShift - kAlignmentBits)) - (kArenaBase >> kSpaceShift);
  Running& running = warpcheck_running;
  if (space > 1) [[unlikely]] {
    if (!is_own(address)) unusual_scalar_access<Size, Writes>(address, CALLER);
    return;
  }
  if (--running.budget < 0) [[unlikely]] {
    on_spent_budget(address, Size, Writes ? Hooked::write : Hooked::read, CALLER);
    return;
  }
  if (Writes) running.stored = true;

  if (is_nothing_new<Size, Writes>(offset_of(address), running.stamp.values[space])) [[likely]]
    return;
  if (space != 0) [[likely]] {
    check_scalar<Space::global, Company::none, Size, Writes>(address, CALLER);
  } else {
    check_scalar<Space::shared, Company::none, Size, Writes>(address, CALLER);
  }
}

template <Space S, Company With, bool Writes>
[[gnu::noinline, gnu::flatten]] void check_range(Offset offset, std::size_t size, std::uintptr_t pc) {
  BlockChecks& checks = running_checks();
  if ((With == Company::others && !checks.is_common_ground(offset)) ||
      !checks.first_range<S, With, Writes>(offset, size, pc))
    on_access(address_of(offset), size, Writes ? Hooked::write_range : Hooked::read_range, pc);
}

template <bool Writes>
[[gnu::flatten]] void range_access(const void* address, std::size_t size, std::uintptr_t pc) {
  const Offset offset = offset_of(address);
  Running& running = warpcheck_running;
  if ((offset & ~(kArenaSize - kWordSize)) != 0 || (size & ~(kStretch - kWordSize)) != 0 || running.budget <= 0 ||
      running.lock_step) {
    any_access(address, size, Writes ? Hooked::write_range : Hooked::read_range, pc);
    return;
  }
  --running.budget;
  if (Writes) running.stored = true;
  const Space space = space_of(offset);
  std::size_t seen = 0;
  while (seen < size && is_nothing_new<kWordSize, Writes>(offset + seen, running.stamp[space])) seen += kWordSize;
  if (seen == size) return;
  if (space == Space::shared) {
    check_range<Space::shared, Company::none, Writes>(offset, size, pc);
  } else if (holds_lease(offset)) {
    check_range<Space::global, Company::none, Writes>(offset, size, pc);
  } else {
    check_range<Space::global, Company::others, Writes>(offset, size, pc);
  }
}

template <class T>
WARPCHECK_INLINE T std_atomic(abi::operation op, const volatile T* address, T operand, T expected, int order,
                              int on_failure, std::uintptr_t pc) {
  const abi::atomic_form form =
      abi::make_form(op, abi::number::unsigned_integer, sizeof(T), detail::order_of_builtin(order), scope::system,
                     detail::order_of_builtin(on_failure));
  return static_cast<T>(on_std_atomic(address, form, operand, expected, pc));
}

WARPCHECK_INLINE void copy_access(void* to, const void* from, std::size_t size, std::uintptr_t pc) {
  range_access<false>(from, size, pc);
  range_access<true>(to, size, pc);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the compiler and the linker set the names
extern "C" {

void __tsan_init() {}
void __tsan_func_exit() {}
void __tsan_ignore_thread_begin() {}
void __tsan_ignore_thread_end() {}
void __tsan_atomic_signal_fence(int /*order*/) {}
void __tsan_atomic_thread_fence(int order) { on_std_fence(detail::order_of_builtin(order), CALLER); }

void __sanitizer_cov_trace_pc() {
  if (warpcheck_running.lock_step) on_basic_block(CALLER);
}

void __tsan_func_entry(void* /*caller*/) {
  const char frame = 0;
  if (reinterpret_cast<std::uintptr_t>(&frame) < warpcheck_running.stack_low + Fiber::kStackReserve) [[unlikely]] {
    on_stack_overflow(CALLER);
  }
}

void __tsan_read_range(void* address, std::size_t size) { range_access<false>(address, size, CALLER); }
void __tsan_write_range(void* address, std::size_t size) { range_access<true>(address, size, CALLER); }
void __tsan_vptr_read(void** address) { scalar_access<sizeof(void*), false>(static_cast<void*>(address)); }
void __tsan_vptr_update(void** address, void* /*value*/) {
  scalar_access<sizeof(void*), true>(static_cast<void*>(address));
}

#define ACCESS_HOOKS(size)                                                                                       \
  [[gnu::flatten]] void __tsan_read##size(void* address) { scalar_access<size, false>(address); }                \
  [[gnu::flatten]] void __tsan_write##size(void* address) { scalar_access<size, true>(address); }                \
  void __tsan_unaligned_read##size(void* address) { range_access<false>(address, size, CALLER); }                \
  void __tsan_unaligned_write##size(void* address) { range_access<true>(address, size, CALLER); }                \
  void __tsan_volatile_read##size(void* address) { any_access(address, size, Hooked::volatile_read, CALLER); }   \
  void __tsan_volatile_write##size(void* address) { any_access(address, size, Hooked::volatile_write, CALLER); } \
  void __tsan_unaligned_volatile_read##size(void* address) { range_access<false>(address, size, CALLER); }       \
  void __tsan_unaligned_volatile_write##size(void* address) { range_access<true>(address, size, CALLER); }

ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)

#define UPDATE_HOOK(bits, name, op)                                                                                  \
  std::uint##bits##_t __tsan_atomic##bits##_##name(volatile std::uint##bits##_t* address, std::uint##bits##_t value, \
                                                   int order) {                                                      \
    return std_atomic<std::uint##bits##_t>(abi::operation::op, address, value, 0, order, order, CALLER);             \
  }

#define SWAP_HOOK(bits, name)                                                                               \
  bool __tsan_atomic##bits##_##name(volatile std::uint##bits##_t* address, std::uint##bits##_t* expected,   \
                                    std::uint##bits##_t value, int order, int on_failure) {                 \
    const auto found =                                                                                      \
        std_atomic(abi::operation::compare_exchange, address, value, *expected, order, on_failure, CALLER); \
    if (found == *expected) return true;                                                                    \
    *expected = found;                                                                                      \
    return false;                                                                                           \
  }

#define ATOMIC_HOOKS(bits)                                                                                       \
  std::uint##bits##_t __tsan_atomic##bits##_load(const volatile std::uint##bits##_t* address, int order) {       \
    return std_atomic<std::uint##bits##_t>(abi::operation::load, address, 0, 0, order, order, CALLER);           \
  }                                                                                                              \
  std::uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                                                \
      volatile std::uint##bits##_t* address, std::uint##bits##_t expected, std::uint##bits##_t value, int order, \
      int on_failure) {                                                                                          \
    return std_atomic(abi::operation::compare_exchange, address, value, expected, order, on_failure, CALLER);    \
  }                                                                                                              \
  UPDATE_HOOK(bits, store, store)                                                                                \
  UPDATE_HOOK(bits, exchange, exchange)                                                                          \
  UPDATE_HOOK(bits, fetch_add, add)                                                                              \
  UPDATE_HOOK(bits, fetch_sub, sub)                                                                              \
  UPDATE_HOOK(bits, fetch_and, bit_and)                                                                          \
  UPDATE_HOOK(bits, fetch_or, bit_or)                                                                            \
  UPDATE_HOOK(bits, fetch_xor, bit_xor)                                                                          \
  SWAP_HOOK(bits, compare_exchange_strong)                                                                       \
  SWAP_HOOK(bits, compare_exchange_weak)

ATOMIC_HOOKS(8)
ATOMIC_HOOKS(16)
ATOMIC_HOOKS(32)
ATOMIC_HOOKS(64)

// Clang calls the __tsan_ forms. GCC calls the library, and the linker's --wrap turns those calls to here.
#define COPY_HOOK(name)                                      \
  void* name(void* to, const void* from, std::size_t size) { \
    copy_access(to, from, size, CALLER);                     \
    return kHostLibrary.move(to, from, size);                \
  }
#define FILL_HOOK(name)                               \
  void* name(void* to, int value, std::size_t size) { \
    range_access<true>(to, size, CALLER);             \
    return kHostLibrary.fill(to, value, size);        \
  }

COPY_HOOK(__tsan_memcpy)
COPY_HOOK(__tsan_memmove)
COPY_HOOK(__wrap_memcpy)
COPY_HOOK(__wrap_memmove)
FILL_HOOK(__tsan_memset)
FILL_HOOK(__wrap_memset)

int __wrap_memcmp(const void* left, const void* right, std::size_t size) {
  range_access<false>(left, size, CALLER);
  range_access<false>(right, size, CALLER);
  return kHostLibrary.compare(left, right, size);
}

// It reads no further than the first match.
const void* __wrap_memchr(const char* bytes, int wanted, std::size_t size) {
  if (warpcheck_running.thread == nullptr && offset_of(bytes) >= kArenaSize)
    return kHostLibrary.find(bytes, wanted, size);
  for (std::size_t index = 0; index < size; ++index) {
    any_access(bytes + index, 1, Hooked::read, CALLER);
    if (bytes[index] == static_cast<char>(wanted)) return bytes + index;
  }
  return nullptr;
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace warpcheck::sim
