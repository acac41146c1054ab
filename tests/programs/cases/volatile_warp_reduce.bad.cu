// expect: data-race
// The last warp reduces through volatile shared memory and trusts its lanes to run in lockstep.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

template <int BLOCK>
__global__ void sumSquares(const int* x, int* total) {
  __shared__ int part[BLOCK];
  int t = threadIdx.x, mine = x[blockIdx.x * BLOCK + t];
  part[t] = mine * mine;
  __syncthreads();
  for (int gap = BLOCK / 2; gap >= 32; gap /= 2) {
    if (t < gap) part[t] += part[t + gap];
    __syncthreads();
  }
  if (t < 32) {
    volatile int* v = part;
    for (int gap = 16; gap > 0; gap /= 2) {
      v[t] = v[t] + v[t + gap];  // <- here
    }
    if (t == 0) atomicAdd(total, v[0]);
  }
}

int main() {
  constexpr int block = 128, n = 8 * block;
  std::vector<int> x(n);
  int want = 0, got = 0;
  for (int i = 0; i < n; ++i) {
    x[i] = i % 23;
    want += x[i] * x[i];
  }
  int *dX, *dTotal;
  cudaMalloc(&dX, n * sizeof(int));
  cudaMalloc(&dTotal, sizeof(int));
  cudaMemcpy(dX, x.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(dTotal, 0, sizeof(int));
  sumSquares<block><<<n / block, block>>>(dX, dTotal);
  cudaMemcpy(&got, dTotal, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(dX);
  cudaFree(dTotal);
  bool good = got == want;
  std::puts(good ? "ok" : "wrong");
  return 0;
}
