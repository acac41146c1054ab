// Float sums that differ from run to run
// Three threads add 1e8, -1e8 and 1 to a float atomically. There is no race. Is the sum always 1?
#ifdef FIXED
// No. Each addition rounds, and atomics take place in any order: 1e8 + 1 is 1e8 as a float. For the same bits every
// time, add in a fixed order, or add numbers that do not round, such as integers.
#endif
// fault: wrong answer
#include <cstdio>

__device__ float terms[3] = {1e8F, -1e8F, 1};
__device__ float sum;

__global__ void add() {
#ifdef FIXED
  if (blockIdx.x == 0) sum = terms[0] + terms[1] + terms[2];
#else
  atomicAdd(&sum, terms[blockIdx.x]);
#endif
}

int main() {
  add<<<3, 1>>>();
  float got = 0;
  cudaMemcpyFromSymbol(&got, sum, sizeof got);
  std::puts(got == 1 ? "ok" : "wrong");
}
