// Arithmetic that C++ leaves undefined, and that a GPU does otherwise than a CPU.
#include "../programs/test.cuh"

__global__ void shift(unsigned* out, unsigned by) { *out = 5U << by; }
__global__ void narrow(int* out, float value) { *out = static_cast<int>(value); }
__global__ void divide(int* out, int by) { *out = (*out + 7) / by; }

int main() {
  shift<<<1, 1>>>(zeros<unsigned>(1), 32);
  narrow<<<1, 1>>>(zeros<int>(1), 3e9F);
  divide<<<1, 1>>>(zeros<int>(1), 0);
  cudaDeviceSynchronize();
  return ok();
}
