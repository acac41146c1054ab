// expect: data-race
// One thread stores the block's output offset in shared memory and the others read it with no barrier in between.
#include <cuda_runtime.h>
#include <algorithm>
#include <cstdio>
#include <vector>

constexpr int kPerThread = 3;

__global__ void reserveVertices(int* cursor, int* offset) {
  __shared__ int used, base;
  if (threadIdx.x == 0) used = base = 0;
  __syncthreads();
  int mine = atomicAdd(&used, kPerThread);
  __syncthreads();
  if (threadIdx.x == 0) {
    base = atomicAdd(cursor, used);  // <- here
  }
  offset[blockIdx.x * blockDim.x + threadIdx.x] = base + mine;  // <- here
}

int main() {
  const int blocks = 6, threads = 128, n = blocks * threads;
  int *dCursor, *dOffset;
  cudaMalloc(&dCursor, sizeof(int));
  cudaMalloc(&dOffset, n * sizeof(int));
  cudaMemset(dCursor, 0, sizeof(int));
  reserveVertices<<<blocks, threads>>>(dCursor, dOffset);
  std::vector<int> offset(n);
  cudaMemcpy(offset.data(), dOffset, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(dCursor);
  cudaFree(dOffset);
  std::sort(offset.begin(), offset.end());
  bool good = true;
  for (int i = 0; i < n; ++i) good = good && offset[i] == i * kPerThread;
  std::puts(good ? "ok" : "wrong");
  return 0;
}
