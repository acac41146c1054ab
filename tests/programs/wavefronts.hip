// HIP, on 64 lanes in lock step.
// flags: --device gfx90a
// expect: clean
// expect narrow: scope-race
// expect volatile_flag: data-race
#include <hip/hip_runtime.h>

#include "test.cuh"

__global__ void count_lanes(unsigned long* totals, float* most) {
  int sum = 1;
  for (int distance = warpSize / 2; distance > 0; distance /= 2) sum += __shfl_xor(sum, distance);
  const unsigned long long odd = __ballot(hipThreadIdx_x % 2);
  if (__lane_id() == 63) atomicAdd(totals, static_cast<unsigned long>(sum) + __popcll(odd));
  atomicMax(most, static_cast<float>(threadIdx.x));
}

__global__ void hand_over(int* cells, int scope) {
  if (blockIdx.x == 0) {
    cells[0] = 5;
    __hip_atomic_store(&cells[1], 1, __ATOMIC_RELEASE, scope);  // <- narrow
  } else {
    while (__hip_atomic_load(&cells[1], __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT) == 0) {
    }
    cells[2] = cells[0];
  }
}

// Clean under ptx, but the default model of HIP takes volatile as plain.
__global__ void raise_flag(volatile int* flag) {
  __threadfence();
  if (blockIdx.x == 0) *flag = 1;  // <- volatile_flag
  while (*flag == 0) {
  }
}

int main(int count, char** words) {
  const std::string form = FORM(count, words);
  hipDeviceProp_t device;
  EXPECT(hipGetDeviceProperties(&device, 0) == hipSuccess && device.warpSize == 64);
  auto* totals = zeros<unsigned long>(1);
  auto* most = zeros<float>(1);
  hipLaunchKernelGGL(count_lanes, dim3(2), dim3(128), 0, nullptr, totals, most);
  EXPECT(first(totals) == 4 * (64 + 32) && first(most) == 127);
  int* cells = zeros<int>(3);
  hand_over<<<2, 1>>>(cells, form == "narrow" ? __HIP_MEMORY_SCOPE_WORKGROUP : __HIP_MEMORY_SCOPE_AGENT);
  EXPECT(first(cells + 2) == 5);
  if (form == "volatile_flag") raise_flag<<<2, 1>>>(zeros<int>(1));
  EXPECT(hipFree(cells) == hipSuccess);
  return ok();
}
