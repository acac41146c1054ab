// The workloads through the lambda API: `lambdas NAME SIZE` prints `NAME ok N ms`.
#include <warpcheck/warpcheck.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <map>
#include <numeric>
#include <string>

#include "random_input.hpp"

namespace {

using warpcheck::memory_order;
using warpcheck::thread;

/// Times its launches, and nothing else.
struct Bench {
  template <class Kernel>
  void launch(warpcheck::extent grid, warpcheck::extent block, Kernel kernel) {
    const auto start = std::chrono::steady_clock::now();
    gpu.launch(grid, block, kernel);
    elapsed += std::chrono::steady_clock::now() - start;
  }

  warpcheck::device gpu;
  std::chrono::duration<double, std::milli> elapsed{};
};

bool matmul(Bench& bench, int n) {
  const auto a = bench.gpu.upload(random_below<float>(n * n, 8));
  const auto identity_times_two = [n] {
    std::vector<float> matrix(static_cast<std::size_t>(n) * n);
    for (int diagonal = 0; diagonal < n * n; diagonal += n + 1) matrix[diagonal] = 2;
    return matrix;
  };
  const auto b = bench.gpu.upload(identity_times_two());
  const auto c = bench.gpu.zeros<float>(a.size());
  bench.launch({n / 16, n / 16}, {16, 16}, [n, a = a.data(), b = b.data(), c = c.data()] WARPCHECK_KERNEL(thread t) {
    WARPCHECK_SHARED(tile_a, float[16][16]);
    WARPCHECK_SHARED(tile_b, float[16][16]);
    const unsigned x = t.index().x;
    const unsigned y = t.index().y;
    float sum = 0;
    for (int base = 0; base < n; base += 16) {
      tile_a[y][x] = a[t.global_y() * n + base + x];
      tile_b[y][x] = b[(base + y) * n + t.global_x()];
      t.sync_block();
      for (int k = 0; k < 16; ++k) sum += tile_a[y][k] * tile_b[k][x];
      t.sync_block();
    }
    c[t.global_y() * n + t.global_x()] = sum;
  });
  return std::ranges::equal(a.read(), c.read(), [](float in, float out) { return out == 2 * in; });
}

bool stencil(Bench& bench, int n) {
  const std::vector<unsigned> flat(static_cast<std::size_t>(n) * n, 7);
  auto in = bench.gpu.upload(flat);
  auto out = bench.gpu.zeros<unsigned>(flat.size());
  for (int step = 0; step < 8; ++step, std::swap(in, out)) {
    bench.launch({n / 32, n / 8}, {32, 8}, [n, in = in.data(), out = out.data()] WARPCHECK_KERNEL(thread t) {
      const auto x = static_cast<int>(t.global_x());
      const auto y = static_cast<int>(t.global_y());
      const int i = y * n + x;
      const bool is_edge = x == 0 || y == 0 || x == n - 1 || y == n - 1;
      out[i] = is_edge ? in[i] : (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]) / 5;
    });
  }
  return in.read() == flat;
}

bool histogram(Bench& bench, int n) {
  const auto input = random_below<unsigned>(n, 256);
  const auto values = bench.gpu.upload(input);
  const auto bins = bench.gpu.zeros<unsigned>(256);
  bench.launch((n + 16383) / 16384, 256, [n, values = values.data(), bins = bins.data()] WARPCHECK_KERNEL(thread t) {
    WARPCHECK_SHARED(counts, unsigned[256]);
    counts[t.rank()] = 0;
    t.sync_block();
    const auto stride = static_cast<int>(t.grid_shape().x * 256);
    for (auto i = static_cast<int>(t.global_x()); i < n; i += stride) warpcheck::atomic_add(counts[values[i]], 1);
    t.sync_block();
    warpcheck::atomic_add(bins[t.rank()], counts[t.rank()]);
  });
  return bins.read().front() == std::ranges::count(input, 0U);
}

bool compact(Bench& bench, int n) {
  const auto input = random_below<char>(n, 2);
  const auto keep = bench.gpu.upload(input);
  const auto count = bench.gpu.zeros<unsigned>(1);
  const auto queue = bench.gpu.zeros<unsigned>(input.size());
  bench.launch(n / 256, 256,
               [keep = keep.data(), count = count.data(), queue = queue.data()] WARPCHECK_KERNEL(thread t) {
                 if (keep[t.global_x()] != 0)
                   queue[warpcheck::atomic_add(*count, 1)] = static_cast<unsigned>(t.global_x());
               });
  return count.read().front() == std::ranges::count(input, 1);
}

bool scatter(Bench& bench, int n) {
  constexpr int kWidth = 1024;
  const auto input = random_below<unsigned>(n, kWidth);
  const auto offsets = bench.gpu.upload(input);
  const auto sums = bench.gpu.zeros<float>(input.size());
  const auto out = bench.gpu.zeros<float>(input.size());
  bench.launch({kWidth / 256, 16, n / kWidth / 16}, 256,
               [offsets = offsets.data(), sums = sums.data()] WARPCHECK_KERNEL(thread t) {
                 const unsigned row = (t.block_index().z * 16 + t.block_index().y) * kWidth;
                 warpcheck::atomic_add(sums[row + offsets[row + t.global_x()]], 0.5F);
               });
  bench.launch(n / 256, 256, [sums = sums.data(), out = out.data()] WARPCHECK_KERNEL(thread t) {
    const auto i = t.global_x();
    out[i] = 2 * sums[i] + 1;
  });
  std::vector<float> want(input.size(), 1);
  for (int i = 0; i < n; ++i) want[i / kWidth * kWidth + input[i]] += 1;
  return out.read() == want;
}

WARPCHECK_FUNCTION unsigned block_sum(thread t, unsigned value) {
  WARPCHECK_SHARED(tree, unsigned[256]);
  const unsigned me = t.index().x;
  tree[me] = value;
  t.sync_block();
  for (unsigned half = 128; half >= 32; half /= 2) {
    if (me < half) tree[me] += tree[me + half];
    t.sync_block();
  }
  if (me < 32) {
    value = tree[me];
    for (unsigned distance = 16; distance > 0; distance /= 2) value += t.shuffle_down(value, distance);
  }
  return value;
}

bool reduce(Bench& bench, int n) {
  const auto blocks = static_cast<unsigned>(n / 256);
  const auto input = random_below<unsigned>(n, 100);
  const auto values = bench.gpu.upload(input);
  const auto partial = bench.gpu.zeros<unsigned>(blocks);
  const auto done = bench.gpu.zeros<unsigned>(1);
  const auto total = bench.gpu.zeros<unsigned>(1);
  bench.launch(blocks, 256,
               [blocks, values = values.data(), partial = partial.data(), done = done.data(), total = total.data()]
               WARPCHECK_KERNEL(thread t) {
                 WARPCHECK_SHARED(is_last, bool);
                 unsigned sum = block_sum(t, values[t.global_x()]);
                 if (t.index().x == 0) {
                   partial[t.block_index().x] = sum;
                   is_last = warpcheck::atomic_inc(*done, blocks, memory_order::acq_rel) == blocks - 1;
                 }
                 t.sync_block();
                 if (!is_last) return;
                 sum = 0;
                 for (unsigned i = t.index().x; i < blocks; i += 256) sum += partial[i];
                 sum = block_sum(t, sum);
                 if (t.index().x == 0) *total = sum;
               });
  return total.read().front() == std::accumulate(input.begin(), input.end(), 0U);
}

bool scan(Bench& bench, int n) {
  auto input = random_below<unsigned>(n, 100);
  const auto in = bench.gpu.upload(input);
  const auto out = bench.gpu.zeros<unsigned>(input.size());
  const auto tickets = bench.gpu.zeros<unsigned>(1);
  const auto carry = bench.gpu.zeros<unsigned>(input.size() / 256);
  const auto ready = bench.gpu.zeros<int>(input.size() / 256);
  bench.launch(n / 256, 256,
               [in = in.data(), out = out.data(), tickets = tickets.data(), carry = carry.data(), ready = ready.data()]
               WARPCHECK_KERNEL(thread t) {
                 WARPCHECK_SHARED(warp_total, unsigned[8]);
                 WARPCHECK_SHARED(tile, unsigned);
                 WARPCHECK_SHARED(before, unsigned);
                 const unsigned me = t.index().x;
                 if (me == 0) tile = warpcheck::atomic_add(*tickets, 1);
                 t.sync_block();
                 const unsigned i = tile * 256 + me;
                 unsigned sum = in[i];
                 for (unsigned distance = 1; distance < 32; distance *= 2) {
                   const unsigned lower = t.shuffle_up(sum, distance);
                   if (me % 32 >= distance) sum += lower;
                 }
                 if (me % 32 == 31) warp_total[me / 32] = sum;
                 t.sync_block();
                 for (unsigned warp = 0; warp < me / 32; ++warp) sum += warp_total[warp];
                 if (me == 255) {
                   while (tile > 0 && warpcheck::atomic_load(ready[tile - 1], memory_order::acquire) == 0) {
                   }
                   before = tile > 0 ? carry[tile - 1] : 0;
                   carry[tile] = before + sum;
                   warpcheck::atomic_store(ready[tile], 1, memory_order::release);
                 }
                 t.sync_block();
                 out[i] = before + sum;
               });
  std::partial_sum(input.begin(), input.end(), input.begin());
  return out.read() == input;
}

bool locks(Bench& bench, int n) {
  constexpr unsigned kBuckets = 4096;
  const auto input = random_below<unsigned>(n, 1 << 20);
  const auto keys = bench.gpu.upload(input);
  const auto held = bench.gpu.zeros<int>(kBuckets);
  const auto sums = bench.gpu.zeros<unsigned>(kBuckets);
  bench.launch(n / 256, 256, [keys = keys.data(), held = held.data(), sums = sums.data()] WARPCHECK_KERNEL(thread t) {
    const unsigned key = keys[t.global_x()];
    while (warpcheck::atomic_cas(held[key % kBuckets], 0, 1) != 0) {
    }
    warpcheck::atomic_fence();
    sums[key % kBuckets] += key;
    warpcheck::atomic_fence();
    warpcheck::atomic_exchange(held[key % kBuckets], 0);
  });
  std::vector<unsigned> want(kBuckets);
  for (const unsigned key : input) want[key % kBuckets] += key;
  return sums.read() == want;
}

bool blur(Bench& bench, int n) {
  const std::vector<unsigned char> flat(static_cast<std::size_t>(n) * n, 7);
  const auto in = bench.gpu.upload(flat);
  const auto out = bench.gpu.zeros<unsigned char>(flat.size());
  bench.launch({n / 32, n / 8}, {32, 8}, [n, in = in.data(), out = out.data()] WARPCHECK_KERNEL(thread t) {
    const auto x = static_cast<int>(t.global_x());
    const auto y = static_cast<int>(t.global_y());
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1) {
      out[y * n + x] = in[y * n + x];
      return;
    }
    unsigned sum = 0;
    for (int row = y - 1; row <= y + 1; ++row) {
      for (int column = x - 1; column <= x + 1; ++column) sum += in[row * n + column];
    }
    out[y * n + x] = static_cast<unsigned char>(sum / 9);
  });
  return out.read() == flat;
}

bool particles(Bench& bench, int n) {
  struct Particle {
    double x, y, vx, vy;
  };
  const auto all = bench.gpu.upload(std::vector<Particle>(static_cast<std::size_t>(n), {0, 1, 3, -2}));
  for (int step = 0; step < 4; ++step) {
    bench.launch(n / 256, 256, [all = all.data()] WARPCHECK_KERNEL(thread t) {
      const auto i = t.global_x();
      Particle moved = all[i];
      moved.x += moved.vx / 4;
      moved.y += moved.vy / 4;
      all[i] = moved;
    });
  }
  return std::ranges::all_of(all.read(), [](const Particle& each) { return each.x == 3 && each.y == -1; });
}

bool gather(Bench& bench, int n) {
  constexpr int kPerRow = 8;
  const auto entries = random_below<unsigned>(n * kPerRow, n);
  const auto input = random_below<unsigned>(n, 100);
  const auto columns = bench.gpu.upload(entries);
  const auto x = bench.gpu.upload(input);
  const auto y = bench.gpu.zeros<unsigned>(input.size());
  bench.launch(n / 256, 256, [columns = columns.data(), x = x.data(), y = y.data()] WARPCHECK_KERNEL(thread t) {
    const auto row = t.global_x();
    unsigned sum = 0;
    for (int k = 0; k < kPerRow; ++k) sum += x[columns[row * kPerRow + k]];
    y[row] = sum;
  });
  std::vector<unsigned> want(input.size());
  for (std::size_t entry = 0; entry < entries.size(); ++entry) want[entry / kPerRow] += input[entries[entry]];
  return y.read() == want;
}

bool warp_rows(Bench& bench, int n) {
  constexpr int kColumns = 128;
  const auto cells = random_below<unsigned>(n * kColumns, 10);
  const auto input = random_below<unsigned>(kColumns, 10);
  const auto factors = random_below<unsigned>(n, 4);
  const auto matrix = bench.gpu.upload(cells);
  const auto x = bench.gpu.upload(input);
  const auto scale = bench.gpu.upload(factors);
  const auto y = bench.gpu.zeros<unsigned>(factors.size());
  bench.launch(n / 8, 256,
               [matrix = matrix.data(), x = x.data(), scale = scale.data(), y = y.data()] WARPCHECK_KERNEL(thread t) {
                 const auto row = t.global_x() / 32;
                 unsigned sum = 0;
                 for (unsigned column = t.lane(); column < kColumns; column += 32)
                   sum += matrix[row * kColumns + column] * x[column];
                 sum *= scale[row];
                 if (t.any(sum != 0)) {
                   for (unsigned bit = 16; bit > 0; bit /= 2) sum += t.shuffle_xor(sum, bit);
                 }
                 if (t.lane() == 0) y[row] = sum;
               });
  std::vector<unsigned> want(factors.size());
  for (std::size_t cell = 0; cell < cells.size(); ++cell)
    want[cell / kColumns] += cells[cell] * input[cell % kColumns] * factors[cell / kColumns];
  return y.read() == want;
}

bool tiny_launches(Bench& bench, int n) {
  const auto untouched = bench.gpu.uninitialized<char>(std::size_t{8} << 30U);
  const auto cells = bench.gpu.zeros<int>(64);
  for (int count = 0; count < n; ++count)
    bench.launch(1, 64, [cells = cells.data()] WARPCHECK_KERNEL(thread t) { cells[t.index().x] += 1; });
  return cells.read() == std::vector(64, n);
}

}  // namespace

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words + 1, words + count);
  const std::map<std::string, std::function<bool(Bench&, int)>> workloads{{"matmul", matmul},
                                                                          {"stencil", stencil},
                                                                          {"histogram", histogram},
                                                                          {"compact", compact},
                                                                          {"scatter", scatter},
                                                                          {"reduce", reduce},
                                                                          {"scan", scan},
                                                                          {"locks", locks},
                                                                          {"blur", blur},
                                                                          {"particles", particles},
                                                                          {"gather", gather},
                                                                          {"warp_rows", warp_rows},
                                                                          {"tiny_launches", tiny_launches}};
  Bench bench;
  const bool right = workloads.at(arguments.at(0))(bench, std::stoi(arguments.at(1)));
  // NOLINTNEXTLINE(modernize-use-std-print): `warpcheck run` builds this as C++20
  std::printf("%s %s %.3f ms\n", arguments[0].c_str(), right ? "ok" : "wrong", bench.elapsed.count());
  return right ? 0 : 2;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
