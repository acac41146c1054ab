// expect: barrier-divergence
// Loader warps and worker warps of one block wait at two different __syncthreads calls.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

constexpr int kHalf = 64;

__global__ void mirrorAndScale(const int* in, int* out) {
  __shared__ int stage[kHalf];
  int t = threadIdx.x, first = blockIdx.x * kHalf;
  if (t < kHalf) {
    stage[t] = in[first + t];
    __syncthreads();  // <- here
  } else {
    __syncthreads();  // <- here
    out[first + t - kHalf] = 2 * stage[2 * kHalf - 1 - t];
  }
}

int main() {
  const int blocks = 4, n = blocks * kHalf;
  std::vector<int> in(n), out(n);
  for (int i = 0; i < n; ++i) in[i] = i + 1;
  int *dIn, *dOut;
  cudaMalloc(&dIn, n * sizeof(int));
  cudaMalloc(&dOut, n * sizeof(int));
  cudaMemcpy(dIn, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(dOut, 0, n * sizeof(int));
  mirrorAndScale<<<blocks, 2 * kHalf>>>(dIn, dOut);
  cudaMemcpy(out.data(), dOut, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(dIn);
  cudaFree(dOut);
  bool good = true;
  for (int i = 0; i < n; ++i) good = good && out[i] == 2 * in[i ^ (kHalf - 1)];
  std::puts(good ? "ok" : "wrong");
  return 0;
}
