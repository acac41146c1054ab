// expect: uninitialized-read
// The per-cluster counters come straight from cudaMalloc and are incremented as if they started at zero.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

constexpr int kClusters = 12;

__global__ void clusterSizes(const int* label, int n, int* size) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    atomicAdd(&size[label[i]], 1);  // <- here
  }
}

int main() {
  const int n = 900;
  std::vector<int> label(n), want(kClusters), got(kClusters);
  for (int i = 0; i < n; ++i) {
    label[i] = (i / 7 + i) % kClusters;
    ++want[label[i]];
  }
  int *dLabel, *dSize;
  cudaMalloc(&dLabel, n * sizeof(int));
  cudaMalloc(&dSize, kClusters * sizeof(int));
  cudaMemcpy(dLabel, label.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  clusterSizes<<<(n + 255) / 256, 256>>>(dLabel, n, dSize);
  cudaMemcpy(got.data(), dSize, kClusters * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(dLabel);
  cudaFree(dSize);
  bool good = got == want;
  std::puts(good ? "ok" : "wrong");
  return 0;
}
