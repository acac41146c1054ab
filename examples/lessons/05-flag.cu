// A flag with no fence
// One thread writes `data` and then raises `flag` atomically. Does a thread that sees the flag see the data?
#ifdef FIXED
// It need not. An atomic alone orders nothing else: the writer needs a fence before the flag (a release), and the
// reader one after it (an acquire). A GPU gets this right nearly always, which is why tests miss it.
#endif
// fault: data-race
#include <cstdio>

__device__ int data, flag, received;

__global__ void hand_over() {
  if (blockIdx.x == 0) {
    data = 42;
#ifdef FIXED
    __threadfence();
#endif
    atomicExch(&flag, 1);
  } else {
    while (atomicAdd(&flag, 0) == 0) {
    }
#ifdef FIXED
    __threadfence();
#endif
    received = data;
  }
}

int main() {
  hand_over<<<2, 1>>>();
  int got = 0;
  cudaMemcpyFromSymbol(&got, received, sizeof got);
  std::puts(got == 42 ? "ok" : "wrong");
}
