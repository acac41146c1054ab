// Which atomics work on plain memory, and can a kernel use memory of an atomic type?
// Every function below works on plain memory, and returns the value that it found. `warpcheck::atomic<T>` works in a
// kernel too, and is laid out as a T, so a later launch can read it plainly.
//
//   Chapel                        warpcheck                    Chapel                        warpcheck
//   gpuAtomicAdd(x, v)            atomic_add(x, v)             gpuAtomicDec(x, bound)        atomic_dec(x, bound)
//   gpuAtomicSub(x, v)            atomic_sub(x, v)             gpuAtomicAnd(x, v)            atomic_and(x, v)
//   gpuAtomicExch(x, v)           atomic_exchange(x, v)        gpuAtomicOr(x, v)             atomic_or(x, v)
//   gpuAtomicMin(x, v)            atomic_min(x, v)             gpuAtomicXor(x, v)            atomic_xor(x, v)
//   gpuAtomicMax(x, v)            atomic_max(x, v)             gpuAtomicCAS(x, old, v)       atomic_cas(x, old, v)
//   gpuAtomicInc(x, bound)        atomic_inc(x, bound)         (none)                        atomic_load, atomic_store
//   var x: atomic int             warpcheck::atomic<long>
//
// warpcheck does not read Chapel source: restate the kernel as below.
//
// expect: clean
#include <warpcheck/warpcheck.hpp>

#include "example.hpp"

namespace {

struct Cells {
  int sum, difference, exchanged, least, most;
  unsigned up, down, all_bits, any_bits, parity;
  int owner, winners, stored;
};

}  // namespace

int main() {
  constexpr int kThreads = 256;
  const warpcheck::device device;

  const auto cell_buffer = device.upload<Cells>({{0, 0, 0, kThreads, 0, 0, 0, ~0U, 0, 0, -1, 0, 0}});
  device.launch(4, kThreads / 4, [cells = cell_buffer.data()] WARPCHECK_KERNEL(warpcheck::thread t) {
    const auto i = static_cast<int>(t.global_x());
    const unsigned bit = 1U << t.global_x() % 8;
    warpcheck::atomic_add(cells->sum, i);
    warpcheck::atomic_sub(cells->difference, 2);
    warpcheck::atomic_exchange(cells->exchanged, 7);
    warpcheck::atomic_min(cells->least, i - 5);
    warpcheck::atomic_max(cells->most, i);
    warpcheck::atomic_inc(cells->up, 99);    // counts 0 to 99, then wraps
    warpcheck::atomic_dec(cells->down, 99);  // counts 99 to 0, then wraps
    warpcheck::atomic_and(cells->all_bits, ~bit);
    warpcheck::atomic_or(cells->any_bits, bit);
    warpcheck::atomic_xor(cells->parity, i == 3 ? 6 : 1);
    if (warpcheck::atomic_cas(cells->owner, -1, i) == -1) warpcheck::atomic_add(cells->winners, 1);
    if (warpcheck::atomic_load(cells->stored) == 0) warpcheck::atomic_store(cells->stored, 9);
  });
  const Cells got = cell_buffer.read().front();
  const bool functions_work = got.sum == kThreads * (kThreads - 1) / 2 && got.difference == -2 * kThreads &&
                              got.exchanged == 7 && got.least == -5 && got.most == kThreads - 1 && got.up == 56 &&
                              got.down == 44 && got.all_bits == ~0xffU && got.any_bits == 0xff && got.parity == 7 &&
                              got.winners == 1 && got.stored == 9;

  const auto counters = device.zeros<warpcheck::atomic<long>>(4);
  const auto total = device.zeros<long>(1);
  device.launch(4, kThreads / 4,
                [counts = counters.data()] WARPCHECK_KERNEL(warpcheck::thread t) { ++counts[t.rank() % 4]; });
  device.launch(1, 1, [counts = counters.plain(), sum = total.data()] WARPCHECK_KERNEL(warpcheck::thread) {
    *sum = counts[0] + counts[1] + counts[2] + counts[3];
  });
  return example::verdict(functions_work && total.read().front() == kThreads);
}
