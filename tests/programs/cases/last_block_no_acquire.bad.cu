// expect: data-race
// The writers fence before taking a ticket, but the last block reads their partial sums with no fence of its own.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

constexpr int kBlocks = 24, kThreads = 128;
__device__ unsigned tickets = 0;

__global__ void sumAll(const int* in, int* partial, int* total) {
  __shared__ int blockSum;
  __shared__ bool last;
  if (threadIdx.x == 0) blockSum = 0;
  __syncthreads();
  atomicAdd(&blockSum, in[blockIdx.x * blockDim.x + threadIdx.x]);
  __syncthreads();
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = blockSum;  // <- here
    __threadfence();
    last = atomicAdd(&tickets, 1u) == gridDim.x - 1;
  }
  __syncthreads();
  if (last && threadIdx.x < gridDim.x) {
    int part = partial[threadIdx.x];  // <- here
    atomicAdd(total, part);
  }
}

int main() {
  const int n = kBlocks * kThreads;
  std::vector<int> in(n);
  int want = 0, got = 0;
  for (int i = 0; i < n; ++i) want += in[i] = i % 17;
  int *dIn, *dPartial, *dTotal;
  cudaMalloc(&dIn, n * sizeof(int));
  cudaMalloc(&dPartial, kBlocks * sizeof(int));
  cudaMalloc(&dTotal, sizeof(int));
  cudaMemcpy(dIn, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(dPartial, 0, kBlocks * sizeof(int));
  cudaMemset(dTotal, 0, sizeof(int));
  sumAll<<<kBlocks, kThreads>>>(dIn, dPartial, dTotal);
  cudaMemcpy(&got, dTotal, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(dIn);
  cudaFree(dPartial);
  cudaFree(dTotal);
  bool good = got == want;
  std::puts(good ? "ok" : "wrong");
  return 0;
}
