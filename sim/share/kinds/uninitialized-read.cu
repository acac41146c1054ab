// A thread reads memory that nothing has written.
// Neither `cudaMalloc` nor `__shared__` clears memory, though a fresh GPU often has zeros there. It is only a warning
// if other contents would change nothing.
// fault: uninitialized-read
__global__ void count(int* total) { atomicAdd(total, 1); }

int main() {
  int* total = nullptr;
  cudaMalloc(&total, sizeof(int));
#ifdef FIXED
  cudaMemset(total, 0, sizeof(int));
#endif
  count<<<1, 32>>>(total);
}
