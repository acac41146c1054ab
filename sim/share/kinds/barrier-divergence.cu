// Threads of one block wait at different barriers.
// Every thread that has not exited has to reach the same call. A GPU may hang, or let them pass too early.
// fault: barrier-divergence
__device__ int cells[64];

__global__ void fill() {
#ifdef FIXED
  cells[threadIdx.x] = threadIdx.x < 32 ? 1 : 2;
  __syncthreads();
#else
  if (threadIdx.x < 32) {
    cells[threadIdx.x] = 1;
    __syncthreads();
  } else {
    cells[threadIdx.x] = 2;
    __syncthreads();
  }
#endif
}

int main() { fill<<<1, 64>>>(); }
