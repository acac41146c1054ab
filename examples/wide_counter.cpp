// Why does `atomicAdd` take a 64-bit counter under one spelling of its type only?
// nvcc has an overload for `unsigned long long`, and on Linux `uint64_t` and `size_t` are `unsigned long`: another type
// of the same size. In CUDA, cast the pointer to `unsigned long long*`. warpcheck's atomics go by size and sign, so
// every spelling works.
//
// expect: clean
#include <warpcheck/warpcheck.hpp>

#include <cstddef>
#include <cstdint>

#include "example.hpp"

template <class Counter>
bool counts_past_32_bits(const warpcheck::device& device) {
  constexpr Counter kStep = Counter{1} << 30U;
  const auto counter = device.zeros<Counter>(1);
  device.launch(4, 64,
                [total = counter.data()] WARPCHECK_KERNEL(warpcheck::thread) { warpcheck::atomic_add(*total, kStep); });
  return counter.read().front() == 4 * 64 * kStep;
}

int main() {
  const warpcheck::device device;
  return example::verdict(counts_past_32_bits<long>(device) && counts_past_32_bits<unsigned long>(device) &&
                          counts_past_32_bits<long long>(device) && counts_past_32_bits<unsigned long long>(device) &&
                          counts_past_32_bits<std::int64_t>(device) && counts_past_32_bits<std::uint64_t>(device) &&
                          counts_past_32_bits<std::size_t>(device));
}
