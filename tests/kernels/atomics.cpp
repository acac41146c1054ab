// What each atomic computes.
#include <atomic>
#include <bit>
#include <cmath>
#include <limits>

#include "support.hpp"

using namespace test;

namespace {

/// The value that `operation` returns, and the value that it leaves.
template <class T, class Operation>
std::pair<T, T> apply(T start, Operation operation, bool in_shared = false) {
  const device gpu;
  const auto cells = gpu.upload<T>({start, 0});
  CHECK_VERDICT(gpu.launch(1, 1,
                           [=, cells = cells.data()](thread) {
                             WARPCHECK_SHARED(copy, T);
                             copy = cells[0];
                             cells[1] = operation(in_shared ? copy : cells[0]);
                             if (in_shared) cells[0] = copy;
                           }),
                "clean");
  const std::vector<T> values = cells.read();
  return {values[1], values[0]};
}

}  // namespace

#define CHECK_ATOMIC(start, call, left) \
  CHECK(apply<T>(start, [](T& x) { return call; }) == std::pair<T, T>(start, left))

TEST_CASE_TEMPLATE("numbers of every type", T, int, unsigned, long, unsigned long, long long, unsigned long long, float,
                   double) {
  CHECK_ATOMIC(6, atomic_add(x, 3), 9);
  CHECK_ATOMIC(6, atomic_sub(x, 4), 2);
  CHECK_ATOMIC(6, atomic_exchange(x, 3), 3);
  CHECK_ATOMIC(6, atomic_min(x, 3), 3);
  CHECK_ATOMIC(6, atomic_max(x, 3), 6);
  CHECK_ATOMIC(6, atomic_cas(x, 6, 1), 1);
  CHECK_ATOMIC(6, atomic_cas(x, 5, 1), 6);
  CHECK_ATOMIC(6, atomic_load(x), 6);
  CHECK_ATOMIC(6, (atomic_ref(x) += 2) - 2, 8);
  CHECK_ATOMIC(1, atomic_min(x, static_cast<T>(-1)), std::is_signed_v<T> ? -1 : 1);
  if constexpr (std::is_integral_v<T>) {
    CHECK_ATOMIC(6, atomic_and(x, 3), 2);
    CHECK_ATOMIC(6, atomic_or(x, 3), 7);
    CHECK_ATOMIC(6, atomic_xor(x, 3), 5);
    CHECK_ATOMIC(std::numeric_limits<T>::max(), atomic_add(x, 1), std::numeric_limits<T>::min());
  }
}

TEST_CASE("inc and dec wrap at an inclusive bound") {
  using T = unsigned;
  CHECK_ATOMIC(4, atomic_inc(x, 5), 5);
  CHECK_ATOMIC(5, atomic_inc(x, 5), 0);
  CHECK_ATOMIC(7, atomic_inc(x, 5), 0);
  CHECK_ATOMIC(5, atomic_dec(x, 5), 4);
  CHECK_ATOMIC(0, atomic_dec(x, 5), 5);
  CHECK_ATOMIC(7, atomic_dec(x, 5), 5);
}

TEST_CASE("a float add flushes subnormals in global memory only, as an H100's does") {
  constexpr float kTiny = std::numeric_limits<float>::denorm_min();
  const auto add_tiny = [](float& x) { return atomic_add(x, kTiny); };
  CHECK(apply(0.0F, add_tiny).second == 0);
  CHECK(apply(0.0F, add_tiny, true).second == kTiny);
  CHECK(apply(kTiny, add_tiny).first == kTiny);
  CHECK(std::signbit(apply(-0.0F, [](float& x) { return atomic_add(x, -kTiny); }).second));
  CHECK(std::bit_cast<unsigned>(apply(INFINITY, [](float& x) { return atomic_sub(x, INFINITY); }).second) ==
        0x7fffffff);
  CHECK(apply(0.0, [](double& x) { return atomic_add(x, 5e-324); }).second == 5e-324);
}

TEST_CASE("atomics from several workers lose no update") {
  const device gpu = on_four_workers();
  const auto totals = gpu.zeros<std::uint64_t>(2);
  CHECK_VERDICT(gpu.launch(4 * kLargeGrid, kBlock,
                           [totals = totals.data()](thread) {
                             atomic_add(totals[0], 1);
                             const atomic_ref doubled(totals[1]);
                             for (std::uint64_t seen = doubled; !doubled.compare_exchange(seen, seen + 2);) {
                             }
                           }),
                "clean");
  CHECK(totals.read() == std::vector<std::uint64_t>{4ULL * kLargeGrid * kBlock, 8ULL * kLargeGrid * kBlock});
}

TEST_CASE("atomic<T> is laid out as T") {
  static_assert(sizeof(atomic<int>) == sizeof(int) && alignof(atomic<double>) == alignof(double));
  static_assert(std::is_standard_layout_v<atomic<float>>);
  const device gpu;
  const auto cells = gpu.zeros<atomic<float>>(2);
  CHECK_VERDICT(gpu.launch(2, 8, [cells = cells.data()](thread) { cells[1] += 0.5F; }), "clean");
  CHECK_VERDICT(gpu.launch(1, 1, [cells = cells.plain()](thread) { cells[0] = cells[1]; }), "clean");
  CHECK(cells.read() == std::vector<float>{8, 8});
}

TEST_CASE("std::atomic is simulated, with a warning") {
  const device gpu;
  const auto flag = gpu.zeros<std::atomic<int>>(1);
  const auto data = gpu.zeros<int>(2);
  const auto pass = [&](std::memory_order order) {
    return gpu.launch(2, 1, [=, flag = flag.data(), data = data.data()](thread t) {
      const int turn = order == std::memory_order_relaxed ? 2 : 1;
      if (t.global_x() == 0) {
        data[0] = 7;
        flag->store(turn, order);
      } else {
        while (flag->load(order) != turn) {
        }
        data[1] = data[0];
      }
    });
  };
  const report ordered = pass(std::memory_order_seq_cst);
  CHECK(ordered.clean());
  CHECK(mentions(ordered, "nvcc rejects it"));
  CHECK(data.read()[1] == 7);
  CHECK_VERDICT(pass(std::memory_order_relaxed), "data-race");
}
