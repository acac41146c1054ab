// expect: clean
// An event makes the default stream wait for the producer.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

__global__ void produce(int* field) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  field[i] = 2 * i;
}

__global__ void consume(const int* field, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = field[i] + 1;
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
  cudaEvent_t produced;
  cudaEventCreateWithFlags(&produced, cudaEventDisableTiming);
  cudaEventRecord(produced, side);
  cudaStreamWaitEvent(0, produced, 0);
  consume<<<n / 256, 256>>>(dField, dOut);
  cudaDeviceSynchronize();
  std::vector<int> out(n);
  cudaMemcpy(out.data(), dOut, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaEventDestroy(produced);
  cudaStreamDestroy(side);
  cudaFree(dField);
  cudaFree(dOut);
  bool good = true;
  for (int i = 0; i < n; ++i) good = good && out[i] == 2 * i + 1;
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 2;
}
