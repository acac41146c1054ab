// expect: clean
// A reusable grid barrier on few blocks: other blocks add between a thread's last load and its next add.
#include <cuda_runtime.h>
#include <cstdio>
#include <cuda/atomic>
#include <vector>

using Ref = cuda::atomic_ref<int, cuda::thread_scope_device>;

__device__ void wait_for_all(int* arrived, int round) {
  __syncthreads();
  if (threadIdx.x == 0) {
    Ref(*arrived).fetch_add(1, cuda::memory_order_release);
    while (Ref(*arrived).load(cuda::memory_order_acquire) < round * int(gridDim.x)) {
    }
  }
  __syncthreads();
}

__global__ void rotate(int* cells, int* arrived) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, n = gridDim.x * blockDim.x, value = i;
  for (int round = 0; round < 3; ++round) {
    cells[i] = value;
    wait_for_all(arrived, 2 * round + 1);
    value = cells[(i + 32) % n];
    wait_for_all(arrived, 2 * round + 2);
  }
  cells[i] = value;
}

int main() {
  std::vector<int> h(257);
  int* d;
  cudaMalloc(&d, h.size() * sizeof(int));
  cudaMemset(d, 0, h.size() * sizeof(int));
  rotate<<<8, 32>>>(d, d + 256);
  cudaMemcpy(h.data(), d, h.size() * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool good = true;
  for (int i = 0; i < 256; ++i) good = good && h[i] == (i + 96) % 256;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 2;
}
