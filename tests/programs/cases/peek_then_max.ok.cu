// expect: clean
// A load that only saves work: the atomic maximum is right whatever lands in between.
#include <cuda_runtime.h>
#include <cstdio>
#include <cuda/atomic>
#include <vector>

using Ref = cuda::atomic_ref<int, cuda::thread_scope_device>;

__global__ void highest(int* best) {
  int value = (blockIdx.x * blockDim.x + threadIdx.x) * 37 % 512;
  if (Ref(*best).load(cuda::memory_order_relaxed) < value) atomicMax(best, value);
}

int main() {
  std::vector<int> h(1);
  int* d;
  cudaMalloc(&d, h.size() * sizeof(int));
  cudaMemset(d, 0, h.size() * sizeof(int));
  highest<<<4, 128>>>(d);
  cudaMemcpy(h.data(), d, h.size() * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool good = h[0] == 511;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 2;
}
