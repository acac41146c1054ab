// Four of the workloads through the lambda API: `lambdas NAME SIZE` prints `NAME ok N ms`.
#include <warpcheck/warpcheck.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <map>
#include <string>

#include "random_input.hpp"

namespace {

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

}  // namespace

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words + 1, words + count);
  const std::map<std::string, std::function<bool(Bench&, int)>> workloads{
      {"matmul", matmul}, {"stencil", stencil}, {"histogram", histogram}, {"compact", compact}};
  Bench bench;
  const bool right = workloads.at(arguments.at(0))(bench, std::stoi(arguments.at(1)));
  std::printf("%s %s %.3f ms\n", arguments[0].c_str(), right ? "ok" : "wrong", bench.elapsed.count());
  return right ? 0 : 2;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
