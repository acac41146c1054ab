// An atomic or a fence does not reach the other thread.
// The two accesses would be in order, or atomic to each other, with a wider scope. Block scope holds one block,
// device scope one GPU, and system scope the host too.
// fault: scope-race
__device__ int total;

__global__ void count() {
#ifdef FIXED
  atomicAdd(&total, 1);
#else
  atomicAdd_block(&total, 1);
#endif
}

int main() { count<<<2, 32>>>(); }
