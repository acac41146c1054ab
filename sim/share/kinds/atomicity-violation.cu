// A thread acts on a value that changes before its own update.
// The load and the update are each atomic, but together they are two steps, and another thread came between them.
// Use the value that the update returns, or a compare-and-swap.
// fault: atomicity-violation
#include <cuda/atomic>

__device__ int length, queue[64];

__global__ void enqueue() {
  cuda::atomic_ref<int, cuda::thread_scope_device> counter(length);
#ifdef FIXED
  queue[counter.fetch_add(1)] = threadIdx.x;
#else
  queue[counter] = threadIdx.x;
  counter += 1;
#endif
}

int main() { enqueue<<<1, 64>>>(); }
