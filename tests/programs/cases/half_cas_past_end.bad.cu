// expect: out-of-bounds
// A half is updated by a CAS on its enclosing 32-bit word, which ends two bytes past a buffer of 15 halves.
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <cstdint>
#include <cstdio>

constexpr int kRows = 15, kBlocks = 4, kThreads = 120;

__device__ unsigned short plus(unsigned short bits, float v) {
  return __half_as_ushort(__float2half(__half2float(__ushort_as_half(bits)) + v));
}

__device__ void addHalf(__half* p, float v) {
  uintptr_t address = reinterpret_cast<uintptr_t>(p);
  unsigned* word = reinterpret_cast<unsigned*>(address & ~uintptr_t(3));
  unsigned shift = (address & 2) * 8, seen = 0, guess;
  do {
    guess = seen;
    unsigned sum = plus((guess >> shift) & 0xffffu, v);
    unsigned next = (guess & ~(0xffffu << shift)) | (sum << shift);
    seen = atomicCAS(word, guess, next);  // <- here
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
  return 0;
}
