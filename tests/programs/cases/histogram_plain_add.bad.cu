// expect: data-race
// Threads that see the same id bump its bin with a plain +=, so counts are lost.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

constexpr int kBins = 64;

__global__ void countHits(const int* ids, int n, int* hits) {
  int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
    hits[ids[i]] += 1;  // <- here
  }
}

int main() {
  const int n = 5000;
  std::vector<int> ids(n), want(kBins), got(kBins);
  for (int i = 0; i < n; ++i) {
    ids[i] = (i * 7 + i / 13) % kBins;
    ++want[ids[i]];
  }
  int *dIds, *dHits;
  cudaMalloc(&dIds, n * sizeof(int));
  cudaMalloc(&dHits, kBins * sizeof(int));
  cudaMemcpy(dIds, ids.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(dHits, 0, kBins * sizeof(int));
  countHits<<<8, 128>>>(dIds, n, dHits);
  cudaMemcpy(got.data(), dHits, kBins * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(dIds);
  cudaFree(dHits);
  bool good = got == want;
  std::puts(good ? "ok" : "wrong");
  return 0;
}
