// Atomics on plain memory. As in CUDA and Chapel, they are relaxed at device scope unless they say otherwise.
#pragma once

#include <warpcheck/detail/backend.hpp>
#include <warpcheck/memory_order.hpp>

#include <type_traits>

namespace warpcheck {
namespace detail {

template <class T>
inline constexpr bool has_gpu_atomics = std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

// Each misuse gives one error: after an assertion the code goes on with a type that works.
template <class T>
using usable = std::conditional_t<has_gpu_atomics<T>, T, int>;

template <class T>
WARPCHECK_ANYWHERE constexpr bool require_gpu_atomics() {
  static_assert(has_gpu_atomics<T>, "a GPU has atomics only for 32-bit and 64-bit integers, float and double");
  return true;
}

template <class Reference>
using operand_for = usable<std::remove_cv_t<std::remove_reference_t<Reference>>>;

/// The operations of `atomic_ref` and `atomic`. `Self` says where the value lies. Those that assert return `auto`, so
/// that Clang checks them at once, and names the user's line.
template <class Self, class T, memory_order Order, scope Scope>
class atomic_operations {
 public:
  using value_type = usable<std::remove_cv_t<T>>;

  WARPCHECK_PRIMITIVE value_type load(memory_order order = Order, scope reach = Scope) const {
    return atomic_read(location(), order_for_load(order), reach);
  }
  WARPCHECK_PRIMITIVE auto store(value_type value, memory_order order = Order, scope reach = Scope) const {
    atomic_write(writable(), value, order_for_store(order), reach);
  }
  WARPCHECK_PRIMITIVE value_type exchange(value_type value, memory_order order = Order, scope reach = Scope) const {
    return atomic_update(abi::operation::exchange, writable(), value, order, reach);
  }
  /// Returns the value found; the swap took place if that equals `expected` bit for bit.
  WARPCHECK_PRIMITIVE value_type compare_and_swap(value_type expected, value_type desired, memory_order order = Order,
                                                  scope reach = Scope) const {
    return atomic_swap_if(writable(), expected, desired, order, order_for_load(order), reach);
  }
  /// On failure, leaves the value found in `expected`. It never fails spuriously.
  WARPCHECK_PRIMITIVE bool compare_exchange(value_type& expected, value_type desired, memory_order order = Order,
                                            scope reach = Scope) const {
    const value_type found = compare_and_swap(expected, desired, order, reach);
    if (to_bits(found) == to_bits(expected)) return true;
    expected = found;
    return false;
  }

#define WARPCHECK_UPDATE(name, op, allowed, message)                                                         \
  WARPCHECK_PRIMITIVE auto name(value_type operand, memory_order order = Order, scope reach = Scope) const { \
    static_assert(allowed || !has_gpu_atomics<T>, message);                                                  \
    return atomic_update(abi::operation::op, writable(), operand, order, reach);                             \
  }
  WARPCHECK_UPDATE(fetch_add, add, true, "")
  WARPCHECK_UPDATE(fetch_sub, sub, true, "")
  WARPCHECK_UPDATE(fetch_min, min, true, "")
  WARPCHECK_UPDATE(fetch_max, max, true, "")
  WARPCHECK_UPDATE(fetch_and, bit_and, std::is_integral_v<T>, "a GPU has atomic `and` only for integers")
  WARPCHECK_UPDATE(fetch_or, bit_or, std::is_integral_v<T>, "a GPU has atomic `or` only for integers")
  WARPCHECK_UPDATE(fetch_xor, bit_xor, std::is_integral_v<T>, "a GPU has atomic `xor` only for integers")
  /// Counts up, and wraps to 0 after reaching the operand.
  WARPCHECK_UPDATE(fetch_inc, inc, (std::is_unsigned_v<T> && sizeof(T) == 4),
                   "a GPU has atomic `inc` only for 32-bit unsigned integers; use add")
  /// Counts down, and wraps to the operand after reaching 0.
  WARPCHECK_UPDATE(fetch_dec, dec, (std::is_unsigned_v<T> && sizeof(T) == 4),
                   "a GPU has atomic `dec` only for 32-bit unsigned integers; use sub")
#undef WARPCHECK_UPDATE

  // Each operator is one atomic step, and as in C++ gives the new value. Two of them are two steps.
  WARPCHECK_PRIMITIVE operator value_type() const { return load(); }
  WARPCHECK_PRIMITIVE value_type operator+=(value_type operand) const { return fetch_add(operand) + operand; }
  WARPCHECK_PRIMITIVE value_type operator-=(value_type operand) const { return fetch_sub(operand) - operand; }
  WARPCHECK_PRIMITIVE value_type operator&=(value_type operand) const { return fetch_and(operand) & operand; }
  WARPCHECK_PRIMITIVE value_type operator|=(value_type operand) const { return fetch_or(operand) | operand; }
  WARPCHECK_PRIMITIVE value_type operator^=(value_type operand) const { return fetch_xor(operand) ^ operand; }
  WARPCHECK_PRIMITIVE value_type operator++() const { return *this += 1; }
  WARPCHECK_PRIMITIVE value_type operator--() const { return *this -= 1; }
  WARPCHECK_PRIMITIVE value_type operator++(int) const { return fetch_add(1); }
  WARPCHECK_PRIMITIVE value_type operator--(int) const { return fetch_sub(1); }

 private:
  friend Self;
  atomic_operations() = default;

  [[nodiscard]] WARPCHECK_PRIMITIVE const value_type* location() const {
    return static_cast<const value_type*>(const_cast<const void*>(static_cast<const Self*>(this)->address()));
  }
  [[nodiscard]] WARPCHECK_PRIMITIVE auto writable() const {
    static_assert(!std::is_const_v<T>, "an atomic on a const object can only load");
    return const_cast<value_type*>(location());
  }
};

}  // namespace detail

/// Makes accesses to an ordinary object atomic. Other accesses to it stay plain, and must not race with these.
template <class T, memory_order Order = memory_order::relaxed, scope Scope = scope::device>
class atomic_ref : public detail::atomic_operations<atomic_ref<T, Order, Scope>, T, Order, Scope> {
  using operations = detail::atomic_operations<atomic_ref, T, Order, Scope>;

 public:
  WARPCHECK_PRIMITIVE constexpr explicit atomic_ref(T& object) : object_(&object) {
    detail::require_gpu_atomics<std::remove_cv_t<T>>();
  }
  template <class Temporary = T>
  WARPCHECK_PRIMITIVE constexpr explicit atomic_ref(std::remove_cv_t<T>&& object) : object_(&object) {
    static_assert(sizeof(Temporary) == 0, "an atomic needs an object in device memory, not a temporary");
  }
  atomic_ref(const atomic_ref&) = default;
  atomic_ref& operator=(const atomic_ref&) = delete;
  ~atomic_ref() = default;

  // NOLINTNEXTLINE(misc-unconventional-assign-operator): as std::atomic_ref
  WARPCHECK_PRIMITIVE typename operations::value_type operator=(typename operations::value_type value) const {
    this->store(value);
    return value;
  }

 private:
  friend operations;
  [[nodiscard]] WARPCHECK_PRIMITIVE const volatile void* address() const { return object_; }

  T* object_;
};

template <class Reference>
#if defined(WARPCHECK_ON_GPU) && defined(__clang__)
WARPCHECK_ANYWHERE
#endif
atomic_ref(Reference&&) -> atomic_ref<std::remove_reference_t<Reference>>;

/// An object whose every access is atomic. It has the size and the layout of a `T`, so that a later launch may read
/// a buffer of them as plain values: see `buffer::plain`.
template <class T, memory_order Order = memory_order::relaxed, scope Scope = scope::device>
class atomic : public detail::atomic_operations<atomic<T, Order, Scope>, T, Order, Scope> {
  using operations = detail::atomic_operations<atomic, T, Order, Scope>;

 public:
  atomic() = default;
  atomic(const atomic&) = delete;
  atomic& operator=(const atomic&) = delete;
  ~atomic() = default;

  // NOLINTNEXTLINE(misc-unconventional-assign-operator): as std::atomic
  WARPCHECK_PRIMITIVE typename operations::value_type operator=(typename operations::value_type value) {
    this->store(value);
    return value;
  }

 private:
  friend operations;
  [[nodiscard]] WARPCHECK_PRIMITIVE const volatile void* address() const { return &value_; }

  mutable T value_;
  static_assert(detail::require_gpu_atomics<T>());
};

// Standalone functions, one for each of Chapel's `gpuAtomic*`. All but `atomic_store` return the value found.
#define WARPCHECK_STANDALONE(name, method)                                                                 \
  template <class Object>                                                                                  \
  WARPCHECK_PRIMITIVE auto name(Object&& object, detail::operand_for<Object> operand,                      \
                                memory_order order = memory_order::relaxed, scope reach = scope::device) { \
    return atomic_ref(static_cast<Object&&>(object)).method(operand, order, reach);                        \
  }
WARPCHECK_STANDALONE(atomic_add, fetch_add)
WARPCHECK_STANDALONE(atomic_sub, fetch_sub)
WARPCHECK_STANDALONE(atomic_exchange, exchange)
WARPCHECK_STANDALONE(atomic_min, fetch_min)
WARPCHECK_STANDALONE(atomic_max, fetch_max)
WARPCHECK_STANDALONE(atomic_inc, fetch_inc)
WARPCHECK_STANDALONE(atomic_dec, fetch_dec)
WARPCHECK_STANDALONE(atomic_and, fetch_and)
WARPCHECK_STANDALONE(atomic_or, fetch_or)
WARPCHECK_STANDALONE(atomic_xor, fetch_xor)
WARPCHECK_STANDALONE(atomic_store, store)
#undef WARPCHECK_STANDALONE

template <class Object>
WARPCHECK_PRIMITIVE auto atomic_cas(Object&& object, detail::operand_for<Object> expected,
                                    detail::operand_for<Object> desired, memory_order order = memory_order::relaxed,
                                    scope reach = scope::device) {
  return atomic_ref(static_cast<Object&&>(object)).compare_and_swap(expected, desired, order, reach);
}

template <class Object>
WARPCHECK_PRIMITIVE auto atomic_load(Object&& object, memory_order order = memory_order::relaxed,
                                     scope reach = scope::device) {
  return atomic_ref(static_cast<Object&&>(object)).load(order, reach);
}

/// With the defaults, CUDA's `__threadfence()`.
WARPCHECK_PRIMITIVE void atomic_fence(memory_order order = memory_order::seq_cst, scope reach = scope::device) {
  detail::fence(order, reach);
}

}  // namespace warpcheck
