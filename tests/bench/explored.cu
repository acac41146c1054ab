// For `warpcheck explore`: a lock that four threads contend for, or with an argument the wrong compaction by five.
#include <cstdio>
#include <cuda/atomic>

__device__ int lock, length, queue[5];

__global__ void count_under_lock() {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence();
  length += 1;
  __threadfence();
  atomicExch(&lock, 0);
}

__global__ void enqueue() {
  cuda::atomic_ref<int, cuda::thread_scope_device> counter(length);
  queue[counter.load(cuda::memory_order_relaxed)] = 1 + blockIdx.x;
  counter.fetch_add(1, cuda::memory_order_relaxed);
}

int main(int count, char**) {
  if (count > 1) enqueue<<<5, 1>>>();
  if (count == 1) count_under_lock<<<4, 1>>>();
  int got[6] = {};
  cudaMemcpyFromSymbol(got, length, sizeof(int));
  cudaMemcpyFromSymbol(got + 1, queue, sizeof queue);
  std::printf("%d: %d %d %d %d %d\n", got[0], got[1], got[2], got[3], got[4], got[5]);
}
