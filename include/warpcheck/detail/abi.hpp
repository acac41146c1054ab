// What every front end calls in the simulator. Valid C++14, because CUDA sources may ask for it.
#pragma once

#include <warpcheck/memory_order.hpp>

#include <cstddef>
#include <cstdint>

#define WARPCHECK_API __attribute__((visibility("default")))

#define WARPCHECK_TLS __attribute__((tls_model("initial-exec"))) __thread

#ifndef WARPCHECK_LOCK_STEP
#define WARPCHECK_LOCK_STEP false
#endif

#if defined(__SANITIZE_THREAD__)
#define WARPCHECK_INSTRUMENTED true
#elif defined(__clang__)
#define WARPCHECK_INSTRUMENTED (__has_feature(thread_sanitizer) != 0)
#else
#define WARPCHECK_INSTRUMENTED false
#endif

// A thread's indices are constant so that reading them costs no hook. An optimizer would then read them only once for
// all the threads that `kernel_entry` runs; GCC's is kept from it by sim/cmake/instrumentation.cmake. Without hooks,
// that is wanted for those that a whole block shares.
#if defined(WARPCHECK_RUNTIME) || (WARPCHECK_INSTRUMENTED && defined(__clang__) && defined(__OPTIMIZE__))
#define WARPCHECK_BUILT_IN WARPCHECK_TLS
#else
#define WARPCHECK_BUILT_IN const WARPCHECK_TLS
#endif
#if WARPCHECK_INSTRUMENTED
#define WARPCHECK_THREAD_BUILT_IN WARPCHECK_BUILT_IN
#else
#define WARPCHECK_THREAD_BUILT_IN WARPCHECK_TLS
#endif

namespace warpcheck {
namespace abi {

struct index3 {
  unsigned x, y, z;
};

}  // namespace abi
}  // namespace warpcheck

extern "C" {
extern WARPCHECK_API WARPCHECK_THREAD_BUILT_IN warpcheck::abi::index3 warpcheck_thread_index;
extern WARPCHECK_API WARPCHECK_BUILT_IN warpcheck::abi::index3 warpcheck_block_index;
extern WARPCHECK_API WARPCHECK_BUILT_IN warpcheck::abi::index3 warpcheck_block_shape;
extern WARPCHECK_API WARPCHECK_BUILT_IN warpcheck::abi::index3 warpcheck_grid_shape;
extern WARPCHECK_API WARPCHECK_BUILT_IN unsigned warpcheck_warp_size;
/// The width of the block while its kernel sprints, and otherwise 0.
extern WARPCHECK_API WARPCHECK_TLS unsigned warpcheck_sprint_width;
}

namespace warpcheck {
namespace abi {

/// How a program spells things, and so how advice should.
enum class dialect : std::uint8_t { cuda, hip, sycl, lambdas };

enum class operation : std::uint8_t {
  load,
  store,
  exchange,
  compare_exchange,
  add,
  sub,
  min,
  max,
  inc,
  dec,
  bit_and,
  bit_or,
  bit_xor
};

enum class number : std::uint8_t { unsigned_integer, signed_integer, floating, half, bfloat16 };

/// Everything about an atomic but its operands, packed so that it travels in one register.
enum class atomic_form : std::uint32_t {};

WARPCHECK_INLINE constexpr atomic_form make_form(operation op, number type, std::size_t size, memory_order order,
                                                 scope reach, memory_order on_failure) {
  return static_cast<atomic_form>(static_cast<unsigned>(op) | static_cast<unsigned>(order) << 4U |
                                  static_cast<unsigned>(reach) << 7U | static_cast<unsigned>(size) << 9U |
                                  static_cast<unsigned>(type) << 16U | static_cast<unsigned>(on_failure) << 19U);
}

WARPCHECK_INLINE constexpr unsigned field_of(atomic_form form, unsigned shift, unsigned bits) {
  return static_cast<unsigned>(form) >> shift & ((1U << bits) - 1);
}
WARPCHECK_INLINE constexpr operation operation_of(atomic_form form) {
  return static_cast<operation>(field_of(form, 0, 4));
}
WARPCHECK_INLINE constexpr scope scope_of(atomic_form form) { return static_cast<scope>(field_of(form, 7, 2)); }
WARPCHECK_INLINE constexpr std::size_t size_of(atomic_form form) { return field_of(form, 9, 4); }
WARPCHECK_INLINE constexpr number type_of(atomic_form form) { return static_cast<number>(field_of(form, 16, 3)); }

/// Performs one atomic of up to 8 bytes and returns the bits that it found.
WARPCHECK_API std::uint64_t atomic(const volatile void* address, atomic_form form, std::uint64_t operand,
                                   std::uint64_t expected) noexcept;
/// Returns its argument. The compiler drops the call when the result is unused, and so tells the simulator.
WARPCHECK_API __attribute__((const)) std::uint64_t use_result(std::uint64_t bits) noexcept;
WARPCHECK_API __attribute__((const)) float use_float(std::uint64_t bits) noexcept;
WARPCHECK_API __attribute__((const)) double use_double(std::uint64_t bits) noexcept;
WARPCHECK_API void fence(memory_order order, scope reach) noexcept;

/// Ends the calling thread. If it returns, the caller has become another thread of the launch, which has yet to start.
WARPCHECK_API void end_thread() noexcept;
WARPCHECK_API void block_barrier() noexcept;
/// A barrier that returns the number of threads that voted yes.
WARPCHECK_API std::uint64_t block_vote(bool vote) noexcept;

enum class warp_operation : std::uint8_t {
  sync,
  shuffle,
  shuffle_up,
  shuffle_down,
  shuffle_xor,
  ballot,
  all,
  any,
  uniform,
  match_any,
  match_all,
  add,
  min_signed,
  max_signed,
  min_unsigned,
  max_unsigned,
  bit_and,
  bit_or,
  bit_xor
};

using lane_mask = std::uint64_t;
WARPCHECK_API std::uint64_t warp_collective(warp_operation op, lane_mask mask, std::uint64_t value, unsigned argument,
                                            unsigned width) noexcept;
/// The lanes of the caller's warp that reach the same call.
WARPCHECK_API lane_mask active_lanes() noexcept;

/// One per `__shared__` declaration. Its address is its identity; a size of 0 names the dynamic allocation.
struct shared_variable {
  const char* name;
  std::size_t size;
};
WARPCHECK_API void* shared_memory(const shared_variable* variable) noexcept;

/// A word of device memory for a grid barrier; null unless the launch is cooperative.
WARPCHECK_API unsigned* grid_barrier_word() noexcept;
/// Grows with the work that the thread's core has done.
WARPCHECK_API std::uint64_t cycles() noexcept;
/// Reports it, and returns the index to use instead.
WARPCHECK_API std::ptrdiff_t index_out_of_range(std::ptrdiff_t index, std::size_t length, const char* name) noexcept;
/// Returns `value`, which a GPU computes only to within these errors. `warpcheck diff` varies it, to see what follows.
WARPCHECK_API double approximate(double value, double relative, double absolute) noexcept;

WARPCHECK_API void trap(const char* what) noexcept;

WARPCHECK_API bool in_kernel() noexcept;
/// Ends the launch and makes the verdict `incomplete`, naming the feature and the caller's line.
WARPCHECK_API void unsupported(const char* feature) noexcept;

/// A kernel with its arguments bound. The simulator owns `closure` from the launch until it calls `destroy`.
struct bound_kernel {
  void (*run)(const void* closure);  ///< never returns
  void (*destroy)(const void* closure);
  const void* closure;
  const char* name;
  bool instrumented;
  bool keeps_step;  ///< it was built with a hook at each basic block
};

#if !WARPCHECK_INSTRUMENTED
/// During a sprint, makes the caller the block's next thread without telling the simulator. `x` is the caller's own.
WARPCHECK_INLINE bool sprint_on(unsigned& x) {
  // CUDA has other names for these variables, which the optimizer may take for other variables.
  __asm__ volatile("" ::: "memory");
  index3& own = warpcheck_thread_index;
  if (__builtin_expect(static_cast<long>(++x < warpcheck_sprint_width), 1) != 0) {
    own.x = x;
  } else if (warpcheck_sprint_width != 0 && own.y + 1 < warpcheck_block_shape.y) {
    own.x = x = 0;
    ++own.y;
  } else if (warpcheck_sprint_width != 0 && own.z + 1 < warpcheck_block_shape.z) {
    own = {x = 0, 0, own.z + 1};
  } else {
    return false;
  }
  __asm__ volatile("" ::: "memory");
  return true;
}
#endif

template <class Closure>
struct kernel_entry {
  // Arguments reach each GPU thread as bytes: no constructor or destructor runs there.
  struct alignas(Closure) bytes {
    unsigned char contents[sizeof(Closure)];
  };

  // Flattening gives every access and barrier an address of its own, as inlining does on a GPU. It never returns: after
  // a switch of stacks, that would be mispredicted.
  __attribute__((flatten)) static void run(const void* closure) {
    const bytes arguments = *static_cast<const bytes*>(closure);
#if WARPCHECK_INSTRUMENTED
    for (;;) {
      bytes copy = arguments;
      (*reinterpret_cast<Closure*>(&copy))();
      end_thread();
    }
#elif !defined(WARPCHECK_ON_GPU)
    unsigned x = warpcheck_thread_index.x;
    do {
      bytes copy = arguments;
      (*reinterpret_cast<Closure*>(&copy))();
    } while (sprint_on(x));
    end_thread();
    // The next thread may be another block's, so the optimizer must not make this a loop.
    void (*again)(const void*) = run;
    __asm__("" : "+r"(again));
    __attribute__((musttail)) return again(closure);  // NOLINT(readability-avoid-return-with-void-value)
#endif
  }
  static void destroy(const void* closure) { delete static_cast<const Closure*>(closure); }
};

template <class Closure>
bound_kernel bind(const char* name, Closure closure) {
  return {&kernel_entry<Closure>::run,
          &kernel_entry<Closure>::destroy,
          new Closure(static_cast<Closure&&>(closure)),
          name,
          WARPCHECK_INSTRUMENTED,
          WARPCHECK_LOCK_STEP};
}

}  // namespace abi
}  // namespace warpcheck
