// Atomic producer, plain consumer
// Every thread adds to `sum` atomically and passes a barrier. May one of them then read `sum` plainly?
#ifdef FIXED
// Not in the same launch: `__syncthreads()` waits for one block only, so others may not have added yet. The end of a
// launch orders everything, and the next one may read plainly: the access is atomic, not the memory.
#endif
// fault: data-race
#include <cstdio>

__device__ int sum, doubled;

__global__ void produce() {
  atomicAdd(&sum, 1);
#ifndef FIXED
  __syncthreads();
  if (blockIdx.x == 0 && threadIdx.x == 0) doubled = 2 * sum;
#endif
}
#ifdef FIXED

__global__ void consume() { doubled = 2 * sum; }
#endif

int main() {
  produce<<<2, 2>>>();
#ifdef FIXED
  consume<<<1, 1>>>();
#endif
  int got = 0;
  cudaMemcpyFromSymbol(&got, doubled, sizeof got);
  std::puts(got == 8 ? "ok" : "wrong");
}
