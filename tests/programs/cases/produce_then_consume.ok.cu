// expect: clean
// Atomic producer, plain consumer: the end of the first launch orders them.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

__global__ void produce(int* sums) { atomicAdd(&sums[(blockIdx.z * gridDim.y + blockIdx.y) * 8 + threadIdx.x % 8], 1); }

__global__ void consume(const int* sums, int* out) { out[threadIdx.x] = 2 * sums[threadIdx.x]; }

int main() {
  std::vector<int> h(96);
  int* d;
  cudaMalloc(&d, h.size() * sizeof(int));
  cudaMemset(d, 0, h.size() * sizeof(int));
  produce<<<dim3(4, 2, 3), 64>>>(d);
  consume<<<1, 48>>>(d, d + 48);
  cudaMemcpy(h.data(), d, h.size() * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d);
  bool good = true;
  for (int i = 48; i < 96; ++i) good = good && h[i] == 64;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 2;
}
