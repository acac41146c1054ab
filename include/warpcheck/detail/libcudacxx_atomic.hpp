// libcu++'s atomics. Its own headers compile on the host, but lose the scope there. Valid C++14.
#pragma once

#include <warpcheck/detail/standard_atomic.hpp>

namespace cuda {

enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread };

namespace std {

// The standard library's other names are visible here too.
using namespace ::std;

enum memory_order {
  memory_order_relaxed,
  memory_order_consume,
  memory_order_acquire,
  memory_order_release,
  memory_order_acq_rel,
  memory_order_seq_cst
};

}  // namespace std

using std::memory_order;
using std::memory_order_acq_rel;
using std::memory_order_acquire;
using std::memory_order_consume;
using std::memory_order_relaxed;
using std::memory_order_release;
using std::memory_order_seq_cst;

template <thread_scope Scope>
struct atomic_names {
  using order = memory_order;
  using reach = thread_scope;
  static constexpr order default_order = memory_order_seq_cst;
  static constexpr reach default_reach = Scope;

  WARPCHECK_INLINE static constexpr warpcheck::memory_order order_of(order how) {
    return warpcheck::detail::order_of_builtin(how);
  }
  WARPCHECK_INLINE static constexpr warpcheck::scope scope_of(reach within) {
    return within == thread_scope_system   ? warpcheck::scope::system
           : within == thread_scope_device ? warpcheck::scope::device
                                           : warpcheck::scope::block;
  }
};

template <class T, thread_scope Scope = thread_scope_system>
class atomic_ref : public warpcheck::detail::standard_atomic_ref<T, atomic_names<Scope>> {
 public:
  WARPCHECK_INLINE explicit atomic_ref(T& object) : atomic_ref::standard_atomic_ref(object) {}
  using atomic_ref::standard_atomic_ref::operator=;
};

template <class T, thread_scope Scope = thread_scope_system>
class atomic : public warpcheck::detail::standard_atomic<atomic<T, Scope>, T, atomic_names<Scope>> {
 public:
  atomic() = default;
  constexpr atomic(T value) : value_(value) {}
  atomic(const atomic&) = delete;
  atomic& operator=(const atomic&) = delete;
  using atomic::standard_atomic::operator=;

 private:
  friend typename atomic::standard_atomic;
  WARPCHECK_INLINE T* address() const { return &value_; }

  alignas(sizeof(T)) mutable T value_;
};

WARPCHECK_INLINE void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system) {
  using names = atomic_names<thread_scope_system>;
  warpcheck::detail::fence(names::order_of(order), names::scope_of(scope));
}
inline void atomic_signal_fence(memory_order /*order*/) {}

namespace std {

using ::cuda::atomic;
using ::cuda::atomic_ref;
using ::cuda::atomic_signal_fence;
using ::cuda::atomic_thread_fence;
using atomic_bool = atomic<bool>;
using atomic_int = atomic<int>;
using atomic_uint = atomic<unsigned>;

class atomic_flag {
 public:
  atomic_flag() = default;
  constexpr atomic_flag(bool set) : set_(set) {}
  WARPCHECK_INLINE bool test(memory_order order = memory_order_seq_cst) const { return set_.load(order) != 0; }
  WARPCHECK_INLINE bool test_and_set(memory_order order = memory_order_seq_cst) { return set_.exchange(1, order) != 0; }
  WARPCHECK_INLINE void clear(memory_order order = memory_order_seq_cst) { set_.store(0, order); }

 private:
  atomic<unsigned> set_;
};

}  // namespace std
}  // namespace cuda
