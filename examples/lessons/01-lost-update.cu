// Lost update
// Four threads each run `total += 1`. What can `total` end up as?
#ifdef FIXED
// Anything from 1 to 4. `+=` is a load and then a store, and threads that load the same value store the same sum.
// The lanes of a warp do so every time. An atomic add is one step.
#endif
// fault: data-race
#include <cstdio>

__device__ int total;

__global__ void count() {
#ifdef FIXED
  atomicAdd(&total, 1);
#else
  total += 1;
#endif
}

int main() {
  count<<<2, 2>>>();
  int got = 0;
  cudaMemcpyFromSymbol(&got, total, sizeof got);
  std::puts(got == 4 ? "ok" : "wrong");
}
