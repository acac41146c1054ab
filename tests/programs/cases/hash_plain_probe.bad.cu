// expect: data-race
// The probe reads a slot with a plain load while other threads of the same launch claim it with atomicCAS.
#include <cuda_runtime.h>
#include <cstdio>

constexpr unsigned kSlots = 1024, kEmpty = 0xffffffffu, kKeys = 300;

__global__ void insertKeys(unsigned* slots, int* distinct) {
  unsigned key = (blockIdx.x * blockDim.x + threadIdx.x) % kKeys * 977;
  for (unsigned s = (key * 2654435761u) >> 22;; s = (s + 1) % kSlots) {
    unsigned seen = slots[s];  // <- here
    if (seen == kEmpty) {
      seen = atomicCAS(&slots[s], kEmpty, key);  // <- here
      if (seen == kEmpty) {
        atomicAdd(distinct, 1);
        return;
      }
    }
    if (seen == key) return;
  }
}

int main() {
  unsigned* dSlots;
  int* dDistinct;
  cudaMalloc(&dSlots, kSlots * sizeof(unsigned));
  cudaMalloc(&dDistinct, sizeof(int));
  cudaMemset(dSlots, 0xff, kSlots * sizeof(unsigned));
  cudaMemset(dDistinct, 0, sizeof(int));
  insertKeys<<<8, 128>>>(dSlots, dDistinct);
  int distinct = 0;
  cudaMemcpy(&distinct, dDistinct, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(dSlots);
  cudaFree(dDistinct);
  bool good = distinct == int(kKeys);
  std::puts(good ? "ok" : "wrong");
  return 0;
}
