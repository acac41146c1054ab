// Every atomic of the lambda API, on every type, in global and shared memory, on each pair of edge values; and every
// shuffle and vote. Each thread has cells of its own, so a GPU has to leave the same bits.
#include <cstdint>
#include <warpcheck/warpcheck.hpp>

#include "edge_values.hpp"

constexpr unsigned kOperations = 14;

template <class T>
WARPCHECK_FUNCTION T perform(unsigned operation, T& cell, T operand, warpcheck::memory_order order) {
  if constexpr (std::is_same_v<T, unsigned>) {
    if (operation == 12) return warpcheck::atomic_inc(cell, operand, order);
    if (operation == 13) return warpcheck::atomic_dec(cell, operand, order);
  }
  if constexpr (std::is_integral_v<T>) {
    if (operation == 9) return warpcheck::atomic_and(cell, operand, order);
    if (operation == 10) return warpcheck::atomic_or(cell, operand, order);
    if (operation == 11) return warpcheck::atomic_xor(cell, operand, order);
  }
  switch (operation) {
    case 0: return warpcheck::atomic_add(cell, operand, order);
    case 1: return warpcheck::atomic_sub(cell, operand, order);
    case 2: return warpcheck::atomic_exchange(cell, operand, order);
    case 3: return warpcheck::atomic_min(cell, operand, order);
    case 4: return warpcheck::atomic_max(cell, operand, order);
    case 5: return warpcheck::atomic_cas(cell, operand, T{3}, order);
    case 6: return warpcheck::atomic_cas(cell, T{0}, operand, order);
    case 7: warpcheck::atomic_store(cell, operand, order); return T{0};
    default: return warpcheck::atomic_load(cell, order);
  }
}

template <class T, warpcheck::memory_order Order>
void try_atomics(const warpcheck::device& device) {
  const auto edges = device.upload(edge_values<T>());
  const auto count = static_cast<unsigned>(edges.size());
  const unsigned operations = std::is_same_v<T, unsigned> ? kOperations : std::is_integral_v<T> ? 12 : 9;
  const auto results = device.zeros<T>(std::size_t{4} * operations * count * count);
  device.launch(operations, count * count,
                [=, edges = edges.data(), results = results.data()] WARPCHECK_KERNEL(warpcheck::thread t) {
                  WARPCHECK_SHARED(shared, T[144]);
                  T* mine = results + 4 * t.global_x();
                  const T operand = edges[t.rank() % count];
                  mine[0] = shared[t.rank()] = edges[t.rank() / count];
                  mine[1] = perform(t.block_index().x, mine[0], operand, Order);
                  mine[3] = perform(t.block_index().x, shared[t.rank()], operand, Order);
                  mine[2] = shared[t.rank()];
                });
}

template <class T>
void try_type(const warpcheck::device& device) {
  // The two orders take different paths through the GPU back ends.
  try_atomics<T, warpcheck::memory_order::relaxed>(device);
  try_atomics<T, warpcheck::memory_order::acq_rel>(device);

  const auto edges = device.upload(edge_values<T>());
  const auto count = static_cast<unsigned>(edges.size());
  const auto results = device.zeros<T>(4 * 5 * 32);
  device.launch(5, 32, [=, edges = edges.data(), results = results.data()] WARPCHECK_KERNEL(warpcheck::thread t) {
    T* mine = results + 4 * t.global_x();
    const T value = edges[t.lane() % count];
    const unsigned argument = t.block_index().x * t.block_index().x * 2 + t.block_index().x % 2;
    mine[0] = t.shuffle(value, argument + t.lane());
    mine[1] = t.shuffle_up(value, argument);
    mine[2] = t.shuffle_down(value, argument);
    mine[3] = t.shuffle_xor(value, argument);
  });
}

int main() {
  const warpcheck::device device;
  try_type<int>(device);
  try_type<unsigned>(device);
  try_type<std::int64_t>(device);
  try_type<std::uint64_t>(device);
  try_type<float>(device);
  try_type<double>(device);

  const auto votes = device.zeros<std::uint64_t>(4 * 4 * 64);
  device.launch(4, 64, [votes = votes.data()] WARPCHECK_KERNEL(warpcheck::thread t) {
    std::uint64_t* mine = votes + 4 * t.global_x();
    const bool vote = t.rank() % 3 < t.block_index().x;
    mine[0] = t.ballot(vote);
    mine[1] = t.any(vote) ? 1 : 0;
    mine[2] = t.all(vote) ? 1 : 0;
    mine[3] = t.sync_block_count(vote);
  });
  std::puts("ok");
}
