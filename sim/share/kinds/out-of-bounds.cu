// An access leaves its buffer, its variable or its array.
// A grid is often rounded up to whole blocks, which leaves threads with no element of their own.
// fault: out-of-bounds
__device__ int cells[50];

__global__ void fill() {
#ifdef FIXED
  if (threadIdx.x < 50) cells[threadIdx.x] = 1;
#else
  cells[threadIdx.x] = 1;
#endif
}

int main() { fill<<<1, 64>>>(); }
