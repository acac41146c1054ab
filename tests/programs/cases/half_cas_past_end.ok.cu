// expect: clean
// A 16-bit CAS touches the element and nothing else.
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <cstdio>

constexpr int kRows = 15, kBlocks = 4, kThreads = 120;

__device__ unsigned short plus(unsigned short bits, float v) {
  return __half_as_ushort(__float2half(__half2float(__ushort_as_half(bits)) + v));
}

__device__ void addHalf(__half* p, float v) {
  unsigned short* bits = reinterpret_cast<unsigned short*>(p);
  unsigned short seen = 0, guess;
  do {
    guess = seen;
    seen = atomicCAS(bits, guess, plus(guess, v));
  } while (seen != guess);
}

__global__ void indexAdd(__half* rows) { addHalf(&rows[(blockIdx.x * blockDim.x + threadIdx.x) % kRows], 0.5f); }

int main() {
  __half rows[kRows] = {};
  __half* dRows;
  cudaMalloc(&dRows, sizeof rows);
  cudaMemset(dRows, 0, sizeof rows);
  indexAdd<<<kBlocks, kThreads>>>(dRows);
  cudaMemcpy(rows, dRows, sizeof rows, cudaMemcpyDeviceToHost);
  cudaFree(dRows);
  bool good = true;
  for (__half h : rows) good = good && __half2float(h) == 0.5f * (kBlocks * kThreads / kRows);
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 2;
}
