// An error behind a warning on the same word, in blocks that no trial runs.
// expect: scope-race
__device__ int word;

__global__ void update() {
  if (blockIdx.x == 500 && threadIdx.x == 0) atomicAdd_block(&word, 1);  // <- here
  __syncthreads();
  if (blockIdx.x == 500 && threadIdx.x == 0) *static_cast<volatile int*>(&word) = 3;
  if (blockIdx.x == 501 && threadIdx.x == 0) atomicAdd(&word, 1);  // <- here
}

int main() {
  update<<<1000, 32>>>();
  cudaDeviceSynchronize();
}
