// Every thread waits for something that no thread will do.
// The usual causes are a path that forgets to signal or to unlock, and a wait for a block that cannot start until
// the waiting blocks end.
// fault: deadlock
__device__ int lock;

__global__ void take_turns() {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
#ifdef FIXED
  atomicExch(&lock, 0);
#else
  if (blockIdx.x > 0) atomicExch(&lock, 0);
#endif
}

int main() { take_turns<<<2, 1>>>(); }
