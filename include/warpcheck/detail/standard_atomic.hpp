// The interface of std::atomic with a scope, as libcu++ and SYCL both offer it. Valid C++14.
#pragma once

#include <warpcheck/detail/sim_atomic.hpp>

namespace warpcheck {
namespace detail {

/// `Self` has `address()`. `Names` gives the front end's `order` and `scope` types, their defaults, `order_of` and
/// `scope_of`.
template <class Self, class T, class Names>
class standard_atomic {
  static_assert(sizeof(T) == 1 || sizeof(T) == 2 || sizeof(T) == 4 || sizeof(T) == 8,
                "warpcheck does not support atomics of this size");
  using order = typename Names::order;
  using reach = typename Names::reach;

 public:
  using value_type = std::remove_cv_t<T>;
  using difference_type = std::conditional_t<std::is_pointer<T>::value, std::ptrdiff_t, value_type>;
  static constexpr bool is_always_lock_free = true;
  static constexpr std::size_t required_alignment = sizeof(T);

  bool is_lock_free() const volatile { return true; }

  WARPCHECK_INLINE value_type load(order how = Names::default_order, reach within = Names::default_reach) const
      volatile {
    return atomic_read(location(), order_for_load(Names::order_of(how)), Names::scope_of(within));
  }
  WARPCHECK_INLINE void store(value_type value, order how = Names::default_order,
                              reach within = Names::default_reach) const volatile {
    atomic_write(location(), value, order_for_store(Names::order_of(how)), Names::scope_of(within));
  }
  WARPCHECK_INLINE bool compare_exchange_strong(value_type& expected, value_type desired, order how, order on_failure,
                                                reach within = Names::default_reach) const volatile {
    const value_type found = atomic_swap_if(location(), expected, desired, Names::order_of(how),
                                            order_for_load(Names::order_of(on_failure)), Names::scope_of(within));
    if (to_bits(found) == to_bits(expected)) return true;
    expected = found;
    return false;
  }
  WARPCHECK_INLINE bool compare_exchange_strong(value_type& expected, value_type desired,
                                                order how = Names::default_order,
                                                reach within = Names::default_reach) const volatile {
    return compare_exchange_strong(expected, desired, how, how, within);
  }
  template <class... Rest>
  WARPCHECK_INLINE bool compare_exchange_weak(value_type& expected, value_type desired, Rest... rest) const volatile {
    return compare_exchange_strong(expected, desired, rest...);
  }

#define WARPCHECK_UPDATE(name, op, Operand)                                                       \
  WARPCHECK_INLINE value_type name(Operand operand, order how = Names::default_order,             \
                                   reach within = Names::default_reach) const volatile {          \
    return atomic_update(abi::operation::op, location(), as_value(operand), Names::order_of(how), \
                         Names::scope_of(within));                                                \
  }
  WARPCHECK_UPDATE(exchange, exchange, value_type)
  WARPCHECK_UPDATE(fetch_add, add, difference_type)
  WARPCHECK_UPDATE(fetch_sub, sub, difference_type)
  WARPCHECK_UPDATE(fetch_min, min, value_type)
  WARPCHECK_UPDATE(fetch_max, max, value_type)
  WARPCHECK_UPDATE(fetch_and, bit_and, value_type)
  WARPCHECK_UPDATE(fetch_or, bit_or, value_type)
  WARPCHECK_UPDATE(fetch_xor, bit_xor, value_type)
#undef WARPCHECK_UPDATE

  WARPCHECK_INLINE void wait(value_type old, order how = Names::default_order) const volatile {
    while (to_bits(load(how)) == to_bits(old)) {
    }
  }
  void notify_one() const volatile {}
  void notify_all() const volatile {}

  WARPCHECK_INLINE operator value_type() const volatile { return load(); }
  WARPCHECK_INLINE value_type operator=(value_type value) const volatile {
    store(value);
    return value;
  }
  WARPCHECK_INLINE value_type operator+=(difference_type operand) const volatile {
    return fetch_add(operand) + operand;
  }
  WARPCHECK_INLINE value_type operator-=(difference_type operand) const volatile {
    return fetch_sub(operand) - operand;
  }
  WARPCHECK_INLINE value_type operator&=(value_type operand) const volatile { return fetch_and(operand) & operand; }
  WARPCHECK_INLINE value_type operator|=(value_type operand) const volatile { return fetch_or(operand) | operand; }
  WARPCHECK_INLINE value_type operator^=(value_type operand) const volatile { return fetch_xor(operand) ^ operand; }
  WARPCHECK_INLINE value_type operator++() const volatile { return *this += 1; }
  WARPCHECK_INLINE value_type operator--() const volatile { return *this -= 1; }
  WARPCHECK_INLINE value_type operator++(int) const volatile { return fetch_add(1); }
  WARPCHECK_INLINE value_type operator--(int) const volatile { return fetch_sub(1); }

 private:
  WARPCHECK_INLINE value_type* location() const volatile {
    return const_cast<value_type*>(const_cast<const Self*>(static_cast<const volatile Self*>(this))->address());
  }
  WARPCHECK_INLINE static value_type as_value(value_type value) { return value; }
  template <class Pointer = value_type, class = std::enable_if_t<std::is_pointer<Pointer>::value>>
  WARPCHECK_INLINE static Pointer as_value(std::ptrdiff_t elements) {
    return reinterpret_cast<Pointer>(elements * static_cast<std::ptrdiff_t>(sizeof(std::remove_pointer_t<Pointer>)));
  }
};

template <class T, class Names>
class standard_atomic_ref : public standard_atomic<standard_atomic_ref<T, Names>, T, Names> {
 public:
  WARPCHECK_INLINE explicit standard_atomic_ref(T& object) : object_(&object) {}
  standard_atomic_ref(const standard_atomic_ref&) = default;
  standard_atomic_ref& operator=(const standard_atomic_ref&) = delete;
  using standard_atomic_ref::standard_atomic::operator=;

 private:
  friend typename standard_atomic_ref::standard_atomic;
  WARPCHECK_INLINE T* address() const { return object_; }

  T* object_;
};

}  // namespace detail
}  // namespace warpcheck
