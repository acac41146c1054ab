// expect: clean
// Block scope is kept for the shared bins, and the global merge uses device scope.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

__global__ void spectrum(const int* energy, int n, int bins, int* global) {
  extern __shared__ int local[];
  for (int b = threadIdx.x; b < bins; b += blockDim.x) local[b] = 0;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd_block(&local[energy[i] % bins], 1);
  __syncthreads();
  for (int b = threadIdx.x; b < bins; b += blockDim.x) {
    atomicAdd(&global[b], local[b]);
  }
}

int main() {
  const int n = 2000, bins = 40;
  std::vector<int> energy(n), want(bins), got(bins);
  for (int i = 0; i < n; ++i) {
    energy[i] = i * 31 % 1009;
    ++want[energy[i] % bins];
  }
  int *dEnergy, *dBins;
  cudaMalloc(&dEnergy, n * sizeof(int));
  cudaMalloc(&dBins, bins * sizeof(int));
  cudaMemcpy(dEnergy, energy.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(dBins, 0, bins * sizeof(int));
  spectrum<<<(n + 127) / 128, 128, bins * sizeof(int)>>>(dEnergy, n, bins, dBins);
  cudaMemcpy(got.data(), dBins, bins * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(dEnergy);
  cudaFree(dBins);
  bool good = got == want;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 2;
}
