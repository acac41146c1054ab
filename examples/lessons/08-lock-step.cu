// Warps are not in lock step
// Two lanes of one warp each write a volatile cell, and then read the other's. Do both see the new value?
#ifdef FIXED
// They need not. Since Volta each lane has its own program counter, and only `__syncwarp()` makes lanes wait for each
// other. `volatile` keeps the compiler from caching a value, and orders nothing between threads.
#endif
// fault: data-race
#include <cstdio>

__device__ int received[2];

__global__ void swap_values() {
  __shared__ volatile int cells[2];
  cells[threadIdx.x] = 0;
  __syncthreads();
  cells[threadIdx.x] = 1 + threadIdx.x;
#ifdef FIXED
  __syncwarp();
#endif
  received[threadIdx.x] = cells[1 - threadIdx.x];
}

int main() {
  swap_values<<<1, 2>>>();
  int got[2] = {};
  cudaMemcpyFromSymbol(got, received, sizeof got);
  std::puts(got[0] == 2 && got[1] == 1 ? "ok" : "wrong");
}
