// What differs on a GPU from before Volta.
// flags: --device pascal
// expect: clean
// expect plain: data-race
// expect lock: deadlock; says lock step
#include "test.cuh"

template <class Cell>
__global__ void sum_warp(int* total) {
  __shared__ int parts[64];
  Cell* cells = parts;
  parts[threadIdx.x] = static_cast<int>(threadIdx.x);
  __syncthreads();
  if (threadIdx.x >= 32) return;
  for (unsigned gap = 32; gap > 0; gap /= 2)
    cells[threadIdx.x] = cells[threadIdx.x] + cells[threadIdx.x + gap];  // <- plain
  if (threadIdx.x == 0) *total = cells[0];
}

__global__ void lock_inside_loop(int* lock, int* total) {
  for (bool done = false; !done;) {
    if (atomicCAS(lock, 0, 1) == 0) {
      __threadfence();
      *total += 1;
      __threadfence();
      atomicExch(lock, 0);
      done = true;
    }
  }
}

__global__ void lock_before(int* lock, int* total) {
  while (atomicCAS(lock, 0, 1) != 0) {  // <- lock
  }
  __threadfence();
  *total += 1;
  __threadfence();
  atomicExch(lock, 0);
}

int main(int count, char** words) {
  const std::string form = FORM(count, words);
  int* cells = zeros<int>(3);
  (form == "plain" ? sum_warp<int> : sum_warp<volatile int>)<<<1, 64>>>(cells);
  (form == "lock" ? lock_before : lock_inside_loop)<<<2, 40>>>(cells + 1, cells + 2);
  EXPECT(read(cells, 3) == std::vector<int>{32 * 63, 0, 80});
  return ok();
}
