// Too narrow a scope
// Two blocks each add 1 with `atomicAdd_block`. It is atomic, so is the total 2?
#ifdef FIXED
// Nothing promises it. An atomic is atomic only to the threads in its scope, and here that is its own block. A GPU
// that does all global atomics in one cache hides the fault; the next one need not.
#endif
// fault: scope-race
#include <cstdio>

__device__ int total;

__global__ void count() {
#ifdef FIXED
  atomicAdd(&total, 1);
#else
  atomicAdd_block(&total, 1);
#endif
}

int main() {
  count<<<2, 1>>>();
  int got = 0;
  cudaMemcpyFromSymbol(&got, total, sizeof got);
  std::puts(got == 2 ? "ok" : "wrong");
}
