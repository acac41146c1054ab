// Load, then add
// `counter` is atomic. Do three threads that run `queue[counter] = id; counter += 1;` fill three slots?
#ifdef FIXED
// Not always. Those are two atomic steps, and other threads can load the same slot between them. Take the slot from
// the add itself.
#endif
// fault: atomicity-violation
#include <cstdio>
#include <cuda/atomic>

__device__ int length, queue[3];

__global__ void enqueue() {
  cuda::atomic_ref<int, cuda::thread_scope_device> counter(length);
  const int id = 1 + blockIdx.x;
#ifdef FIXED
  queue[counter.fetch_add(1)] = id;
#else
  queue[counter] = id;
  counter += 1;
#endif
}

int main() {
  enqueue<<<3, 1>>>();
  int got[3] = {};
  cudaMemcpyFromSymbol(got, queue, sizeof got);
  std::puts(got[0] * got[1] * got[2] == 6 ? "ok" : "wrong");
}
