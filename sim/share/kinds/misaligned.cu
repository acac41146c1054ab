// An address is not a multiple of the size of its access.
// A CPU allows this, and a GPU ends the kernel. It mostly comes from carving several arrays out of one buffer.
// fault: misaligned
__device__ double pool[4];

__global__ void carve(int bytes_used) {
#ifdef FIXED
  bytes_used = (bytes_used + 7) / 8 * 8;
#endif
  *reinterpret_cast<double*>(reinterpret_cast<char*>(pool) + bytes_used) = 1;
}

int main() { carve<<<1, 1>>>(12); }
