// An access is not ordered before the free of its memory.
// That includes an access that happened to come first, from another stream or thread, and a second free.
// fault: use-after-free
__global__ void fill(int* cell) { *cell = 1; }

int main() {
  int* cell = nullptr;
  cudaMalloc(&cell, sizeof(int));
#ifdef FIXED
  fill<<<1, 1>>>(cell);
  cudaFree(cell);
#else
  cudaFree(cell);
  fill<<<1, 1>>>(cell);
#endif
}
