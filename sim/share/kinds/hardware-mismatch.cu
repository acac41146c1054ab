// A GPU left a result that the kernel, as simulated, cannot give.
// Only `warpcheck diff` reports this. The usual cause is arithmetic that C++ leaves undefined, as here: a GPU gives 0
// for a shift by 32, and an x86 processor leaves the number as it was.
// fault: hardware-mismatch
__device__ unsigned mask;

__global__ void make_mask(int bits) {
#ifdef FIXED
  mask = (1ULL << bits) - 1;
#else
  mask = (1U << bits) - 1;
#endif
}

int main() { make_mask<<<1, 1>>>(32); }
