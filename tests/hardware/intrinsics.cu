// What CUDA has beyond atomics.cpp: narrow and vector atomics, warp functions with masks and widths, and conversions.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "../programs/test.cuh"
#include "edge_values.hpp"

template <class T>
T* upload(const std::vector<T>& values) {
  T* buffer = zeros<T>(values.size());
  cudaMemcpy(buffer, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return buffer;
}

/// Each thread adds one edge value to another, in every element of a `T`.
template <class T, class Part>
__global__ void add(const Part* edges, unsigned count, T* results) {
  constexpr unsigned kParts = sizeof(T) / sizeof(Part);
  __shared__ T shared[256];
  T* mine = results + 4 * threadIdx.x;
  for (unsigned part = 0; part < kParts; ++part) {
    reinterpret_cast<Part*>(mine)[part] = edges[threadIdx.x / count];
    reinterpret_cast<Part*>(mine + 1)[part] = edges[(threadIdx.x + part) % count];
  }
  shared[threadIdx.x] = mine[0];
  if constexpr (sizeof(T) <= 4) mine[3] = atomicAdd(shared + threadIdx.x, mine[1]);
  mine[2] = shared[threadIdx.x];
  const T found = atomicAdd(mine, mine[1]);
  mine[1] = found;
}

template <class T, class Part>
void try_add(const std::vector<Part>& edges) {
  const auto count = static_cast<unsigned>(edges.size());
  add<<<1, count * count>>>(upload(edges), count, zeros<T>(4 * count * count));
}

__global__ void swap_halves(unsigned short* cells) {
  cells[32 + threadIdx.x] = atomicCAS(cells + threadIdx.x, threadIdx.x % 3 == 0 ? 0 : 1, 0xff00 + threadIdx.x);
}

__global__ void in_scopes(unsigned* cells) {
  atomicAdd_block(cells, threadIdx.x);
  atomicSub_system(cells + 1, threadIdx.x);
  atomicMax_block(cells + 2, threadIdx.x);
  atomicInc_system(cells + 3, 9);
  atomicDec_block(cells + 4, 9);
  atomicXor_system(cells + 5, threadIdx.x * 77);
}

__global__ void shuffle(unsigned char* results) {
  const int width = 1 << blockIdx.y;
  const int argument = static_cast<int>(blockIdx.x * blockIdx.x) - 1;
  unsigned char* mine = results + 4 * ((blockIdx.y * gridDim.x + blockIdx.x) * 32 + threadIdx.x);
  mine[0] = __shfl_sync(~0U, threadIdx.x, argument, width);
  mine[1] = __shfl_up_sync(~0U, threadIdx.x, argument, width);
  mine[2] = __shfl_down_sync(~0U, threadIdx.x, argument, width);
  mine[3] = __shfl_xor_sync(~0U, threadIdx.x, argument, width);
}

constexpr unsigned kVotes = 18;

/// The odd lanes and the even lanes form two groups in the later blocks.
__global__ void vote(unsigned* results) {
  const unsigned mask = blockIdx.x < 3 ? ~0U : 0x55555555U << threadIdx.x % 2;
  const unsigned value = blockIdx.x % 3 == 0 ? 0 : blockIdx.x % 3 == 1 ? 7 : threadIdx.x % 5 * 0x60000001U;
  int all_equal = 0;
  const unsigned answers[kVotes] = {__ballot_sync(mask, value),
                                    unsigned(__any_sync(mask, value)),
                                    unsigned(__all_sync(mask, value)),
                                    unsigned(__uni_sync(mask, value)),
                                    __match_any_sync(mask, value),
                                    __match_all_sync(mask, value, &all_equal),
                                    unsigned(all_equal),
                                    __reduce_add_sync(mask, value),
                                    __reduce_min_sync(mask, value),
                                    __reduce_max_sync(mask, value),
                                    unsigned(__reduce_min_sync(mask, int(value))),
                                    unsigned(__reduce_max_sync(mask, int(value))),
                                    __reduce_and_sync(mask, value),
                                    __reduce_or_sync(mask, value),
                                    __reduce_xor_sync(mask, value),
                                    unsigned(__syncthreads_count(value)),
                                    unsigned(__syncthreads_and(value) != 0),
                                    unsigned(__syncthreads_or(value) != 0)};
  for (unsigned index = 0; index < kVotes; ++index)
    results[(blockIdx.x * 32 + threadIdx.x) * kVotes + index] = answers[index];
}

__global__ void convert(const float* floats, const double* doubles, long long* results) {
  const float single = floats[threadIdx.x];
  const double wide = doubles[threadIdx.x];
  long long* mine = results + 8 * threadIdx.x;
  mine[0] = __float2int_rz(single);
  mine[1] = __float2uint_ru(single);
  mine[2] = __float2ll_rd(single);
  mine[3] = __float2ull_rn(single);
  mine[4] = __double2int_rz(wide);
  mine[5] = __double2uint_ru(wide);
  mine[6] = __double2ll_rd(wide);
  mine[7] = __double2ull_rn(wide);
}

int main() {
  // Zeros, one, subnormals, the least normal, the greatest, infinities and a NaN.
  const std::vector<unsigned short> halves{0,      0x8000, 0x3c00, 0x1000, 1,     0x8001,
                                           0x0400, 0x7bff, 0x7c00, 0xfc00, 0x7e00};
  const std::vector<unsigned short> bfloats{0,      0x8000, 0x3f80, 0x3b80, 1,     0x8001,
                                            0x0080, 0x7f7f, 0x7f80, 0xff80, 0x7fc0};
  try_add<__half>(halves);
  try_add<__half2>(halves);
  try_add<__nv_bfloat16>(bfloats);
  try_add<__nv_bfloat162>(bfloats);
  try_add<float2>(edge_values<float>());
  try_add<float4>(edge_values<float>());
  swap_halves<<<1, 32>>>(zeros<unsigned short>(64));
  in_scopes<<<1, 96>>>(zeros<unsigned>(6));
  shuffle<<<dim3(7, 6), 32>>>(zeros<unsigned char>(4 * 7 * 6 * 32));
  vote<<<6, 32>>>(zeros<unsigned>(6 * 32 * kVotes));
  const std::vector<float> floats = edge_values<float>();
  convert<<<1, floats.size()>>>(upload(floats), upload(edge_values<double>()), zeros<long long>(8 * floats.size()));
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  return ok();
}
