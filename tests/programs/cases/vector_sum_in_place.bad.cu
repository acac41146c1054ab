// expect: data-race
// Structs pass through an operator by value, and each thread reads the element that its neighbour writes.
#include <cuda_runtime.h>
#include <cstdio>

__device__ float3 operator+(float3 a, float3 b) { return make_float3(a.x + b.x, a.y + b.y, a.z + b.z); }

__global__ void smooth(float3* points, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  points[i] = points[i] + points[(i + 1) % n];  // <- here
}

int main() {
  const int n = 256;
  float3* points;
  cudaMalloc(&points, n * sizeof(float3));
  cudaMemset(points, 0, n * sizeof(float3));
  smooth<<<2, 128>>>(points, n);
  cudaFree(points);
  std::puts("ok");
  return 0;
}
