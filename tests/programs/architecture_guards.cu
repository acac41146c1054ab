// Kernels see __CUDA_ARCH__, and host code does not.
// flags: -arch=sm_80
// expect: clean
#include "test.cuh"

#ifndef __CUDA_ARCH__
#include <cstring>
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
__device__ int only_for_new_devices() { return 1; }
constexpr int kScale = 2;
#else
constexpr int kScale = 1;
#endif

__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
  return __CUDA_ARCH__;
#else
  return static_cast<int>(std::strlen("host"));
#endif
}

struct Counter {
  __host__ __device__ void add(int* cell) const {
#ifdef __CUDA_ARCH__
    atomicAdd(cell, step());
#else
    *cell += 100;
#endif
  }
#ifdef __CUDA_ARCH__
  __device__ int step() const { return 3; }
#endif
};

__global__ void kernel(int* out) {
#if __CUDA_ARCH__ >= 800
  if (threadIdx.x == 0) out[0] = side() + kScale * only_for_new_devices();
#endif
  Counter().add(out + 1);
}

template <class Function>
__global__ void apply(Function function) {
  function();
}

int main() {
  int* out = zeros<int>(3);
  kernel<<<1, 4>>>(out);
  apply<<<1, 1>>>([=] __device__ {
#ifdef __CUDA_ARCH__
    out[2] = 1;
#endif
  });
  EXPECT(read(out, 3) == std::vector<int>{802, 12, 1});
  int on_host = side();
#ifndef __CUDA_ARCH__
  Counter().add(&on_host);
#endif
  EXPECT(on_host == 104);
  return ok();
}
