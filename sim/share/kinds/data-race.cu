// Two threads access one location in no order, and one of them writes.
// At least one of the accesses is plain. The program is wrong even if this run gave the right answer.
// Make both atomic, or order them: by a barrier in a block, by a release and an acquire, or by separate launches.
// fault: data-race
__device__ int total;

__global__ void count() {
#ifdef FIXED
  atomicAdd(&total, 1);
#else
  total += 1;
#endif
}

int main() { count<<<2, 32>>>(); }
