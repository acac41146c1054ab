// expect: data-race
// The consumer is launched on the default stream, which does not wait for the producer's non-blocking stream.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

__global__ void produce(int* field) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  field[i] = 2 * i;  // <- here
}

__global__ void consume(const int* field, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = field[i] + 1;  // <- here
}

int main() {
  const int n = 2048;
  int *dField, *dOut;
  cudaMalloc(&dField, n * sizeof(int));
  cudaMalloc(&dOut, n * sizeof(int));
  cudaMemset(dField, 0, n * sizeof(int));
  cudaDeviceSynchronize();
  cudaStream_t side;
  cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  produce<<<n / 256, 256, 0, side>>>(dField);
  consume<<<n / 256, 256>>>(dField, dOut);
  cudaDeviceSynchronize();
  std::vector<int> out(n);
  cudaMemcpy(out.data(), dOut, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaStreamDestroy(side);
  cudaFree(dField);
  cudaFree(dOut);
  bool good = true;
  for (int i = 0; i < n; ++i) good = good && out[i] == 2 * i + 1;
  std::puts(good ? "ok" : "wrong");
  return 0;
}
