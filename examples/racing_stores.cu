// racing_stores.cpp in plain CUDA. There is no atomicStore(), but cuda::atomic_ref has a store, which compiles to one
// store instruction.
//
// expect: clean
// expect wrong: data-race
#include <cuda/atomic>

#include "example.hpp"

__global__ void store_plainly(int* word) { *word = 1 + threadIdx.x % 2; }  // <- wrong

__global__ void store_atomically(int* word) {
  cuda::atomic_ref<int, cuda::thread_scope_device>(*word).store(1 + threadIdx.x % 2, cuda::memory_order_relaxed);
}

int main(int count, char** words) {
  int* word = nullptr;
  cudaMalloc(&word, sizeof(int));
  if (example::wants_wrong_form(count, words)) {
    store_plainly<<<4, 64>>>(word);
  } else {
    store_atomically<<<4, 64>>>(word);
  }
  int got = 0;
  cudaMemcpy(&got, word, sizeof got, cudaMemcpyDeviceToHost);
  cudaFree(word);
  return example::verdict(got == 1 || got == 2);
}
