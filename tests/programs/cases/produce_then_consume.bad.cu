// expect: data-race
// Producer and consumer are fused into one launch, and a block barrier does not order other blocks.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

__global__ void fused(int* sums, int* out) {
  int row = (blockIdx.z * gridDim.y + blockIdx.y) * 8;
  atomicAdd(&sums[row + threadIdx.x % 8], 1);  // <- here
  __syncthreads();
  if (blockIdx.x == 0 && threadIdx.x < 8) out[row + threadIdx.x] = 2 * sums[row + threadIdx.x];  // <- here
}

int main() {
  std::vector<int> h(96);
  int* d;
  cudaMalloc(&d, h.size() * sizeof(int));
  cudaMemset(d, 0, h.size() * sizeof(int));
  fused<<<dim3(4, 2, 3), 64>>>(d, d + 48);
  cudaMemcpy(h.data(), d, h.size() * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool good = true;
  for (int i = 48; i < 96; ++i) good = good && h[i] == 64;
  std::puts(good ? "ok" : "wrong");
  return 0;
}
