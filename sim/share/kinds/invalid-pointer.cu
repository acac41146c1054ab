// A pointer is used where it means nothing.
// A kernel has a null pointer or a pointer to the host's memory, or makes an atomic on its own local variable; or the
// host has a pointer to device memory.
// fault: invalid-pointer
__global__ void fill(int* cell) { *cell = 1; }

int main() {
#ifdef FIXED
  int* cell = nullptr;
  cudaMalloc(&cell, sizeof(int));
#else
  int* cell = new int;
#endif
  fill<<<1, 1>>>(cell);
}
