// expect: clean
// A load followed by a separate update of the same counter, by the only thread that may update it.
#include <cuda_runtime.h>
#include <cstdio>
#include <cuda/atomic>
#include <vector>

using Ref = cuda::atomic_ref<int, cuda::thread_scope_device>;

__global__ void count(int* next, int* serving, int* total) {
  int ticket = Ref(*next).fetch_add(1, cuda::memory_order_relaxed);
  while (Ref(*serving).load(cuda::memory_order_acquire) != ticket) {
  }
  *total += 1;
  Ref(*serving).fetch_add(1, cuda::memory_order_release);
}

int main() {
  std::vector<int> h(3);
  int* d;
  cudaMalloc(&d, h.size() * sizeof(int));
  cudaMemset(d, 0, h.size() * sizeof(int));
  count<<<4, 48>>>(d, d + 1, d + 2);
  cudaMemcpy(h.data(), d, h.size() * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool good = h[2] == 4 * 48;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 2;
}
