// expect: clean
// Each team's mask is shifted to cover its own lanes.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

template <int TEAM>
__global__ void teamSums(const int* in, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned members = (1u << TEAM) - 1;
  members <<= (threadIdx.x % 32) & ~(TEAM - 1);
  int v = in[i];
  for (int gap = TEAM / 2; gap > 0; gap /= 2) {
    v += __shfl_xor_sync(members, v, gap, TEAM);
  }
  if (i % TEAM == 0) out[i / TEAM] = v;
}

int main() {
  constexpr int team = 8, rows = 32, n = team * rows;
  std::vector<int> in(n), want(rows), got(rows);
  for (int i = 0; i < n; ++i) {
    in[i] = i * i % 41;
    want[i / team] += in[i];
  }
  int *dIn, *dOut;
  cudaMalloc(&dIn, n * sizeof(int));
  cudaMalloc(&dOut, rows * sizeof(int));
  cudaMemcpy(dIn, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(dOut, 0, rows * sizeof(int));
  teamSums<team><<<n / 64, 64>>>(dIn, dOut);
  cudaMemcpy(got.data(), dOut, rows * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(dIn);
  cudaFree(dOut);
  bool good = got == want;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 2;
}
