// expect: invalid-pointer
// The view passed to the kernel holds device data, but its index array still points into a host std::vector.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

struct IndexedView {
  const float* data;
  const int* index;
  int size;
};

__global__ void gather(IndexedView view, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= view.size) return;
  int from = view.index[i];  // <- here
  out[i] = view.data[from];
}

int main() {
  const int n = 500, picks = 100;
  std::vector<float> data(n), out(picks);
  std::vector<int> index(picks);
  for (int i = 0; i < n; ++i) data[i] = 0.25f * i;
  for (int i = 0; i < picks; ++i) index[i] = i * 13 % n;
  float *dData, *dOut;
  cudaMalloc(&dData, n * sizeof(float));
  cudaMalloc(&dOut, picks * sizeof(float));
  cudaMemcpy(dData, data.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemset(dOut, 0, picks * sizeof(float));
  IndexedView view{dData, index.data(), picks};
  gather<<<(picks + 63) / 64, 64>>>(view, dOut);
  cudaMemcpy(out.data(), dOut, picks * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(dData);
  cudaFree(dOut);
  bool good = true;
  for (int i = 0; i < picks; ++i) good = good && out[i] == data[index[i]];
  std::puts(good ? "ok" : "wrong");
  return 0;
}
