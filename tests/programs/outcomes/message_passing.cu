// sc: 0 0 | 0 1 | 1 1
// ptx: 0 0 | 0 1 | 1 0 | 1 1
#include <cuda_runtime.h>
#include <cstdio>
#include <cuda/atomic>

using Ref = cuda::atomic_ref<int, cuda::thread_scope_device>;

constexpr auto relaxed = cuda::memory_order_relaxed;

__global__ void test(int* m) {
  Ref x(m[0]), y(m[1]);
  if (blockIdx.x == 0) {
    x.store(1, relaxed);
    y.store(1, relaxed);
  } else {
    m[2] = y.load(relaxed);
    m[3] = x.load(relaxed);
  }
}

int main() {
  int h[4] = {}, *d;
  cudaMalloc(&d, sizeof h);
  cudaMemset(d, 0, sizeof h);
  test<<<2, 1>>>(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(d);
  std::printf("%d %d\n", h[2], h[3]);
}
