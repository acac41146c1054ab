// sc: 1 1 | 1 2 | 2 1 | 2 2
// ptx: 1 1 | 1 2 | 2 1 | 2 2
#include <cuda_runtime.h>
#include <cstdio>

struct Pair {
  int a, b;
};  // aligned to 4, so stored in two parts

__global__ void test(Pair* p) {
  int v = 1 + blockIdx.x;
  Pair mine{v, v};
  *p = mine;
}

int main() {
  int h[4] = {}, *d;
  cudaMalloc(&d, sizeof h);
  cudaMemset(d, 0, sizeof h);
  test<<<2, 1>>>(reinterpret_cast<Pair*>(d + 2));
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(d);
  std::printf("%d %d\n", h[2], h[3]);
}
