// expect: clean
// Threads of different blocks write different bytes of one word, and some exit before a barrier.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

__global__ void mark(char* bytes, int n) {
  __shared__ char stage[64];
  int i = threadIdx.x * gridDim.x + blockIdx.x;
  if (i >= n) return;
  stage[threadIdx.x] = 1;
  __syncthreads();
  bytes[i] = stage[0];
}

int main() {
  std::vector<int> h(50);
  int* d;
  cudaMalloc(&d, h.size() * sizeof(int));
  cudaMemset(d, 0, h.size() * sizeof(int));
  mark<<<4, 64>>>(reinterpret_cast<char*>(d), 200);
  cudaMemcpy(h.data(), d, h.size() * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool good = h == std::vector<int>(50, 0x01010101);
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 2;
}
