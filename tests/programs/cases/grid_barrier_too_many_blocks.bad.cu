// expect: deadlock
// A home-made grid barrier waits for 8192 blocks, but those that do not fit on the device cannot start until a waiting
// one exits.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

__device__ void gridBarrier(unsigned* arrived) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrived, 1u);
    while (*(volatile unsigned*)arrived < gridDim.x) __nanosleep(100);  // <- here
    __threadfence();
  }
  __syncthreads();
}

__global__ void fillThenReverse(int* tmp, int* out, int n, unsigned* arrived) {
  int first = blockIdx.x * blockDim.x + threadIdx.x, stride = gridDim.x * blockDim.x;
  for (int i = first; i < n; i += stride) tmp[i] = 3 * i;
  gridBarrier(arrived);
  for (int i = first; i < n; i += stride) out[i] = tmp[n - 1 - i];
}

int main() {
  int n = 16384;
  int *dTmp, *dOut;
  unsigned* dArrived;
  cudaMalloc(&dTmp, n * sizeof(int));
  cudaMalloc(&dOut, n * sizeof(int));
  cudaMalloc(&dArrived, sizeof(unsigned));
  cudaMemset(dArrived, 0, sizeof(unsigned));
  fillThenReverse<<<n / 2, 2>>>(dTmp, dOut, n, dArrived);  // an H100 holds at most 4224 blocks
  std::vector<int> out(n);
  cudaMemcpy(out.data(), dOut, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(dTmp);
  cudaFree(dOut);
  cudaFree(dArrived);
  bool good = true;
  for (int i = 0; i < n; ++i) good = good && out[i] == 3 * (n - 1 - i);
  std::puts(good ? "ok" : "wrong");
  return 0;
}
