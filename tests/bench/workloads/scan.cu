// Single-pass prefix sum: each block waits for the one before it through a release/acquire flag.
#include <cuda/atomic>
#include <numeric>

#include "workload.cuh"

using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;

__global__ void scan(const unsigned* in, unsigned* out, unsigned* tickets, unsigned* carry, int* ready) {
  __shared__ unsigned warp_total[8], tile, before;
  if (threadIdx.x == 0) tile = atomicAdd(tickets, 1u);
  __syncthreads();
  unsigned i = tile * blockDim.x + threadIdx.x, lane = threadIdx.x % 32, warp = threadIdx.x / 32, sum = in[i];
  for (unsigned delta = 1; delta < 32; delta *= 2) {
    unsigned lower = __shfl_up_sync(0xffffffff, sum, delta);
    if (lane >= delta) sum += lower;
  }
  if (lane == 31) warp_total[warp] = sum;
  __syncthreads();
  for (unsigned w = 0; w < warp; ++w) sum += warp_total[w];
  if (threadIdx.x == blockDim.x - 1) {
    while (tile > 0 && !Flag(ready[tile - 1]).load(cuda::memory_order_acquire)) {
    }
    before = tile > 0 ? carry[tile - 1] : 0;
    carry[tile] = before + sum;
    Flag(ready[tile]).store(1, cuda::memory_order_release);
  }
  __syncthreads();
  out[i] = before + sum;
}

int main(int argc, char** argv) {
  const int tiles = size_argument(argc, argv, 1 << 21) / 256, n = tiles * 256;
  auto values = random_below(n, 100);
  unsigned *in = upload(values), *out = upload(std::vector<unsigned>(n));
  unsigned *tickets = upload(std::vector<unsigned>(1)), *carry = upload(std::vector<unsigned>(tiles));
  int* ready = upload(std::vector<int>(tiles));
  double ms = milliseconds([&] { scan<<<tiles, 256>>>(in, out, tickets, carry, ready); });
  std::partial_sum(values.begin(), values.end(), values.begin());
  return finish("scan", download(out, n) == values, ms);
}
