// libcu++'s barrier, latch and semaphores, made of its atomics so that scopes and waits are checked alike. Valid C++14.
#pragma once

#include <warpcheck/detail/libcudacxx_atomic.hpp>

#include <new>

namespace cuda {

struct no_completion {
  void operator()() const {}
};

template <thread_scope Scope, class Completion = no_completion>
class barrier {
 public:
  using arrival_token = unsigned;

  barrier() = default;
  WARPCHECK_INLINE barrier(::std::ptrdiff_t expected, Completion completion = Completion())
      : expected_(static_cast<int>(expected)),
        pending_(static_cast<int>(expected)),
        phase_(0),
        completion_(completion) {}
  WARPCHECK_INLINE friend void init(barrier* place, ::std::ptrdiff_t expected, Completion completion = Completion()) {
    new (place) barrier(expected, completion);
  }

  WARPCHECK_INLINE arrival_token arrive(::std::ptrdiff_t count = 1) {
    const unsigned phase = phase_.load(memory_order_relaxed);
    if (pending_.fetch_sub(static_cast<int>(count), memory_order_acq_rel) == count) {
      completion_();
      pending_.store(expected_.load(memory_order_relaxed), memory_order_relaxed);
      phase_.store(phase + 1, memory_order_release);
    }
    return phase;
  }
  WARPCHECK_INLINE void wait(arrival_token&& phase) const { phase_.wait(phase, memory_order_acquire); }
  WARPCHECK_INLINE void wait_parity(bool parity) const {
    while ((phase_.load(memory_order_acquire) % 2 == 1) == parity) {
    }
  }
  WARPCHECK_INLINE void arrive_and_wait() { wait(arrive()); }
  WARPCHECK_INLINE void arrive_and_drop() {
    expected_.fetch_sub(1, memory_order_relaxed);
    arrive();
  }

 private:
  atomic<int, Scope> expected_;
  atomic<int, Scope> pending_;
  atomic<unsigned, Scope> phase_;
  Completion completion_;
};

template <thread_scope Scope>
class latch {
 public:
  constexpr explicit latch(::std::ptrdiff_t expected) : pending_(static_cast<int>(expected)) {}

  WARPCHECK_INLINE void count_down(::std::ptrdiff_t count = 1) {
    pending_.fetch_sub(static_cast<int>(count), memory_order_release);
  }
  WARPCHECK_INLINE bool try_wait() const { return pending_.load(memory_order_acquire) == 0; }
  WARPCHECK_INLINE void wait() const {
    while (!try_wait()) {
    }
  }
  WARPCHECK_INLINE void arrive_and_wait(::std::ptrdiff_t count = 1) {
    count_down(count);
    wait();
  }

 private:
  atomic<int, Scope> pending_;
};

template <thread_scope Scope, ::std::ptrdiff_t LeastMaximum = __INT_MAX__>
class counting_semaphore {
 public:
  constexpr counting_semaphore(::std::ptrdiff_t available = 0) : available_(static_cast<int>(available)) {}

  static constexpr ::std::ptrdiff_t max() { return LeastMaximum; }
  WARPCHECK_INLINE void release(::std::ptrdiff_t count = 1) {
    available_.fetch_add(static_cast<int>(count), memory_order_release);
  }
  WARPCHECK_INLINE bool try_acquire() {
    for (int seen = available_.load(memory_order_relaxed); seen > 0;) {
      if (available_.compare_exchange_strong(seen, seen - 1, memory_order_acquire, memory_order_relaxed)) return true;
    }
    return false;
  }
  WARPCHECK_INLINE void acquire() {
    while (!try_acquire()) {
    }
  }

 private:
  atomic<int, Scope> available_;
};

template <thread_scope Scope>
using binary_semaphore = counting_semaphore<Scope, 1>;

namespace std {

template <class Completion = no_completion>
using barrier = ::cuda::barrier<thread_scope_system, Completion>;
using latch = ::cuda::latch<thread_scope_system>;
template <::std::ptrdiff_t LeastMaximum = __INT_MAX__>
using counting_semaphore = ::cuda::counting_semaphore<thread_scope_system, LeastMaximum>;
using binary_semaphore = counting_semaphore<1>;

}  // namespace std
}  // namespace cuda
