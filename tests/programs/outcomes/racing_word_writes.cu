// sc: 1 | 2
// ptx: 1 | 2
#include <cuda_runtime.h>
#include <cstdio>

__global__ void test(int* m) { m[0] = 1 + blockIdx.x; }

int main() {
  int h[4] = {}, *d;
  cudaMalloc(&d, sizeof h);
  cudaMemset(d, 0, sizeof h);
  test<<<2, 1>>>(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(d);
  std::printf("%d\n", h[0]);
}
