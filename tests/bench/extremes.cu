// Launches at the ends of what programs do: `extremes NAME` prints `NAME ok N ms`.
#include <string>

#include "workloads/workload.cuh"

__global__ void count_sparsely(unsigned* total) {
  if (threadIdx.x == 0) atomicAdd(total, 1U);
}

__global__ void meet(unsigned* total, unsigned* seen) {
  seen[blockIdx.x * blockDim.x + threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(total, 1U);
    while (atomicAdd(total, 0U) < gridDim.x) {
    }
    __threadfence();
  }
  __syncthreads();
  atomicAdd(total + 1, seen[(gridDim.x - 1 - blockIdx.x) * blockDim.x + threadIdx.x]);
}

__global__ void use_stack(unsigned* total) {
  constexpr unsigned kWords = 65536;
  unsigned local[kWords];
  for (unsigned i = 0; i < kWords; ++i) local[i] = i;
  __syncthreads();
  atomicAdd(total, local[kWords - 1 - threadIdx.x] + threadIdx.x == kWords - 1 ? 1U : 0U);
}

__global__ void add_plainly(unsigned* cells, unsigned mask) {
  cells[(blockIdx.x * blockDim.x + threadIdx.x) & mask] += 1;
}

int main(int argc, char** argv) {
  const std::string name = argc > 1 ? argv[1] : "";
  unsigned* total = upload(std::vector<unsigned>(2));
  unsigned* cells = upload(std::vector<unsigned>(1U << 20U));
  void* untouched = nullptr;
  if (name == "beside") CHECK(cudaMalloc(&untouched, size_t{8} << 30U));
  const double ms = milliseconds([&] {
    if (name == "threads") count_sparsely<<<390625, 256>>>(total);
    if (name == "resident") meet<<<264, 1024>>>(total, cells);
    if (name == "stack") use_stack<<<4, 64>>>(total);
    for (int count = 0; name == "beside" && count < 10000; ++count) count_sparsely<<<1, 32>>>(total);
    if (name == "racing" || name == "clean") add_plainly<<<4096, 256>>>(cells, name == "racing" ? 1023 : ~0U);
  });
  const std::vector<unsigned> got = download(total, 2);
  const bool right = name == "threads"    ? got[0] == 390625
                     : name == "resident" ? got[1] == 264 * 1024
                     : name == "stack"    ? got[0] == 256
                     : name == "beside"   ? got[0] == 10000
                                          : download(cells, 1)[0] > 0;
  return finish(name.c_str(), right, ms);
}
