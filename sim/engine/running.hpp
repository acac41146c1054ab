// What the hooks need to know about the GPU thread that this OS thread is running.
#pragma once

#include <warpcheck/detail/abi.hpp>

#include "sim/memory/arena.hpp"
#include "sim/order/keys.hpp"
#include "sim/platform/spin.hpp"

namespace warpcheck::sim {

class BlockObserver;
class Tracer;
struct Thread;

/// Where a stamp has the index of its thread.
inline constexpr unsigned kThreadShift = 17;

/// Names one worker's time on one run of blocks, during which its pulse is expected to beat often. The two low bits
/// are clear.
using Stint = std::uint64_t;
inline constexpr Stint kNoStint = 3;

struct alignas(kCacheLine) Running {
  /// Accesses left before the hooks call the scheduler. The host has none, so each of its accesses does.
  std::int32_t budget = 0;
  /// A plain store was made since the scheduler last cleared this.
  bool stored = false;
  /// An access has been announced and its observer waits for it to land.
  bool landing = false;
  bool lock_step = false;

  /// Set by the observer: an access whose shadow record equals `stamp` under `match` has nothing new to check.
  PerSpace<std::uint64_t> stamp{};
  std::uint64_t read_match = 0;
  std::uint64_t write_match = 0;

  /// Addresses outside the arena and outside this range are stray. For the host, none is.
  std::uintptr_t stack_low = 0;
  std::uintptr_t stack_span = UINTPTR_MAX;
  const void* closure = nullptr;

  /// The goal of the block's sweep, while threads below `sweep_end` need only `Worker::enter_next` on reaching it; or
  /// 0.
  std::uintptr_t sweep_goal = 0;
  const Thread* sweep_end = nullptr;
  /// Where the observer keeps the index of the running thread, while the block has a `routine_entry`.
  ThreadIndex* observed_thread = nullptr;

  Stint stint = kNoStint;

  Thread* thread = nullptr;
  BlockObserver* observer = nullptr;
  /// If set, the thread runs alone for the explorer, and has neither a block nor an observer.
  Tracer* tracer = nullptr;
};

}  // namespace warpcheck::sim

extern "C" WARPCHECK_API WARPCHECK_TLS constinit warpcheck::sim::Running warpcheck_running;

namespace warpcheck::sim {

/// Makes the hooks treat this OS thread as the host. The simulator needs it around library calls on a kernel's behalf:
/// the dynamic linker may bind those to the program's instrumented copy of an inline function.
class OutsideKernel {
 public:
  OutsideKernel() : kernel_(warpcheck_running) { warpcheck_running = {}; }
  OutsideKernel(const OutsideKernel&) = delete;
  OutsideKernel& operator=(const OutsideKernel&) = delete;
  ~OutsideKernel() { warpcheck_running = kernel_; }

 private:
  Running kernel_;
};

}  // namespace warpcheck::sim
