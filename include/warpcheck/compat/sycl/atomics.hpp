#pragma once

#include <warpcheck/detail/standard_atomic.hpp>

namespace sycl {

using memory_order = warpcheck::memory_order;
inline constexpr auto memory_order_relaxed = memory_order::relaxed;
inline constexpr auto memory_order_acquire = memory_order::acquire;
inline constexpr auto memory_order_release = memory_order::release;
inline constexpr auto memory_order_acq_rel = memory_order::acq_rel;
inline constexpr auto memory_order_seq_cst = memory_order::seq_cst;

enum class memory_scope { work_item, sub_group, work_group, device, system };
inline constexpr auto memory_scope_work_item = memory_scope::work_item;
inline constexpr auto memory_scope_sub_group = memory_scope::sub_group;
inline constexpr auto memory_scope_work_group = memory_scope::work_group;
inline constexpr auto memory_scope_device = memory_scope::device;
inline constexpr auto memory_scope_system = memory_scope::system;

namespace access {

enum class address_space {
  global_space,
  local_space,
  constant_space,
  private_space,
  generic_space,
  ext_intel_global_device_space
};
enum class decorated { no, yes, legacy };
enum class fence_space { local_space, global_space, global_and_local };

}  // namespace access

template <memory_order Order, memory_scope Scope>
struct atomic_names {
  using order = memory_order;
  using reach = memory_scope;
  static constexpr order default_order = Order;
  static constexpr reach default_reach = Scope;

  WARPCHECK_INLINE static constexpr memory_order order_of(order how) { return how; }
  WARPCHECK_INLINE static constexpr warpcheck::scope scope_of(reach within) {
    return static_cast<warpcheck::scope>(within == memory_scope::work_item ? 0 : static_cast<int>(within) - 1);
  }
};

template <class T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space = access::address_space::generic_space>
class atomic_ref : public warpcheck::detail::standard_atomic_ref<T, atomic_names<DefaultOrder, DefaultScope>> {
  static_assert(sizeof(T) >= 4, "SYCL has atomics only for 32-bit and 64-bit numbers and pointers");

 public:
  using atomic_ref::standard_atomic_ref::standard_atomic_ref;
  using atomic_ref::standard_atomic_ref::operator=;
};

WARPCHECK_INLINE void atomic_fence(memory_order order, memory_scope scope) {
  if (order != memory_order::relaxed)
    warpcheck::detail::fence(order, atomic_names<memory_order_relaxed, memory_scope_device>::scope_of(scope));
}

template <class T, access::address_space Space, access::decorated = access::decorated::legacy>
class multi_ptr {
 public:
  multi_ptr(T* pointer = nullptr) : pointer_(pointer) {}

  T* get() const { return pointer_; }
  T* get_raw() const { return pointer_; }
  T* operator->() const { return pointer_; }
  operator T*() const { return pointer_; }

 private:
  T* pointer_;
};

template <class T>
using global_ptr = multi_ptr<T, access::address_space::global_space>;
template <class T>
using local_ptr = multi_ptr<T, access::address_space::local_space>;

/// SYCL 1.2.1's atomic, which is a reference too.
template <class T, access::address_space Space = access::address_space::global_space>
class atomic
    : public atomic_ref<T, memory_order::relaxed,
                        Space == access::address_space::local_space ? memory_scope::work_group : memory_scope::device> {
 public:
  WARPCHECK_INLINE atomic(multi_ptr<T, Space> pointer) : atomic::atomic_ref(*pointer.get()) {}
};

#define WARPCHECK_FREE_FUNCTION(name)                                                      \
  template <class T, access::address_space Space, class... Arguments>                      \
  WARPCHECK_INLINE auto atomic_##name(atomic<T, Space> object, Arguments&&... arguments) { \
    return object.name(arguments...);                                                      \
  }
WARPCHECK_FREE_FUNCTION(load)
WARPCHECK_FREE_FUNCTION(store)
WARPCHECK_FREE_FUNCTION(exchange)
WARPCHECK_FREE_FUNCTION(compare_exchange_strong)
WARPCHECK_FREE_FUNCTION(fetch_add)
WARPCHECK_FREE_FUNCTION(fetch_sub)
WARPCHECK_FREE_FUNCTION(fetch_min)
WARPCHECK_FREE_FUNCTION(fetch_max)
WARPCHECK_FREE_FUNCTION(fetch_and)
WARPCHECK_FREE_FUNCTION(fetch_or)
WARPCHECK_FREE_FUNCTION(fetch_xor)
#undef WARPCHECK_FREE_FUNCTION

}  // namespace sycl
