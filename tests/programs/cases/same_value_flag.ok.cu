// expect: clean, with a warning
// Many threads store the same value to a flag that only the host reads: formally a race, harmless on every GPU.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

__global__ void any_odd(int* found) {
  if (threadIdx.x % 2 == 1) *found = 1;
}

int main() {
  std::vector<int> h(1);
  int* d;
  cudaMalloc(&d, h.size() * sizeof(int));
  cudaMemset(d, 0, h.size() * sizeof(int));
  any_odd<<<4, 64>>>(d);
  cudaMemcpy(h.data(), d, h.size() * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool good = h[0] == 1;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 2;
}
