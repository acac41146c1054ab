// Locks
// Only one thread at a time holds `lock`. Is the plain `total += 1` under it safe?
#ifdef FIXED
// No. The lock keeps threads apart in time, but a thread may still read a stale `total`, or its store may be seen
// after the unlock. Taking a lock has to acquire, and freeing it has to release.
#endif
// fault: data-race
#include <cstdio>

__device__ int lock, total;

__global__ void count() {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
#ifdef FIXED
  __threadfence();
#endif
  total += 1;
#ifdef FIXED
  __threadfence();
#endif
  atomicExch(&lock, 0);
}

int main() {
  count<<<3, 1>>>();
  int got = 0;
  cudaMemcpyFromSymbol(&got, total, sizeof got);
  std::puts(got == 3 ? "ok" : "wrong");
}
