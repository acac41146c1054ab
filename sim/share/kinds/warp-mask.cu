// The mask of a warp function does not match the lanes that call it.
// A mask has to name the caller, and every lane that it names has to make the same call or have exited.
// A value shuffled from a lane outside the mask is undefined.
// fault: warp-mask
__device__ int copies[32];

__global__ void broadcast() {
#ifdef FIXED
  copies[threadIdx.x] = __shfl_sync(0xffffffff, threadIdx.x, 0);
#else
  copies[threadIdx.x] = __shfl_sync(0x0000ffff, threadIdx.x, 0);
#endif
}

int main() { broadcast<<<1, 32>>>(); }
