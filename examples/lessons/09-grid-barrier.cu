// A grid barrier that hangs
// Each block counts itself in, and waits until all have. It works for 100 blocks. Does it for 5,000?
#ifdef FIXED
// No. A GPU holds only so many blocks at once, 4,224 on an H100, and the rest start when those end, which they never
// do. Split the kernel at the wait, or launch cooperatively no more blocks than fit. The H100 ran only the fixed form.
#endif
// fault: deadlock
#include <cstdio>

constexpr int kBlocks = 5000;

__device__ int arrived, saw_all;

__global__ void meet() {
  atomicAdd(&arrived, 1);
#ifdef FIXED
}

__global__ void go_on() {
#else
  while (atomicAdd(&arrived, 0) < kBlocks) {
  }
#endif
  if (atomicAdd(&arrived, 0) == kBlocks) atomicAdd(&saw_all, 1);
}

int main() {
  meet<<<kBlocks, 1>>>();
#ifdef FIXED
  go_on<<<kBlocks, 1>>>();
#endif
  int got = 0;
  cudaMemcpyFromSymbol(&got, saw_all, sizeof got);
  std::puts(got == kBlocks ? "ok" : "wrong");
}
