// Times kernels on a real GPU, with the lambda API's atomics and with CUDA's own. Build it with nvcc.
#include <algorithm>
#include <cstdio>
#include <cuda/atomic>
#include <warpcheck/atomic.hpp>

namespace {

constexpr unsigned kBlocks = 1U << 15U;
constexpr unsigned kThreads = 256;
constexpr unsigned kCells = 1U << 16U;

__device__ unsigned scattered(unsigned round) {
  return ((blockIdx.x * blockDim.x + threadIdx.x) * 8 + round) * 2654435761U >> 16U;
}

template <bool Ours, class T>
__device__ T add(T& cell, T value) {
  return Ours ? warpcheck::atomic_add(cell, value) : atomicAdd(&cell, value);
}

template <bool Ours, class T>
__global__ void scatter(void* memory) {
  for (unsigned round = 0; round < 8; ++round) add<Ours>(static_cast<T*>(memory)[scattered(round)], T{1});
}

template <bool Ours>
__global__ void take_slots(void* memory) {
  auto* cells = static_cast<unsigned*>(memory);
  if (scattered(0) % 2 == 0) cells[1 + add<Ours>(*cells, 1U) % (kCells - 1)] = threadIdx.x;
}

template <bool Ours>
__global__ void count_in_shared(void* memory) {
  __shared__ unsigned bins[kThreads];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned round = 0; round < 64; ++round) add<Ours>(bins[scattered(round) % kThreads], 1U);
  __syncthreads();
  add<Ours>(static_cast<unsigned*>(memory)[threadIdx.x], bins[threadIdx.x]);
}

template <bool Ours>
__global__ void release_and_acquire(void* memory) {
  unsigned& from = static_cast<unsigned*>(memory)[scattered(0)];
  unsigned& to = static_cast<unsigned*>(memory)[scattered(1)];
  using Theirs = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;
  if (Ours) {
    warpcheck::atomic_max(to, warpcheck::atomic_load(from, warpcheck::memory_order::acquire) + 1,
                          warpcheck::memory_order::release);
  } else {
    Theirs(to).fetch_max(Theirs(from).load(cuda::memory_order_acquire) + 1, cuda::memory_order_release);
  }
}

using Kernel = void (*)(void*);

float milliseconds(Kernel kernel, void* memory) {
  static cudaEvent_t start = nullptr;
  static cudaEvent_t end = nullptr;
  if (start == nullptr) cudaEventCreate(&start), cudaEventCreate(&end);
  cudaMemset(memory, 0, kCells * sizeof(double));
  cudaEventRecord(start);
  kernel<<<kBlocks, kThreads>>>(memory);
  cudaEventRecord(end);
  cudaEventSynchronize(end);
  float elapsed = 0;
  cudaEventElapsedTime(&elapsed, start, end);
  return elapsed;
}

void compare(const char* name, Kernel ours, Kernel theirs, void* memory) {
  float best_ours = 1e9;
  float best_theirs = 1e9;
  for (int repeat = 0; repeat < 50; ++repeat) {
    best_ours = std::min(best_ours, milliseconds(ours, memory));
    best_theirs = std::min(best_theirs, milliseconds(theirs, memory));
  }
  std::printf("| %s | %.4f | %.4f | %+.1f%% |\n", name, best_theirs, best_ours, 100 * (best_ours / best_theirs - 1));
}

}  // namespace

int main() {
  void* memory = nullptr;
  if (cudaMalloc(&memory, kCells * sizeof(double)) != cudaSuccess) return std::puts("there is no GPU"), 1;
  std::puts("| Kernel | CUDA, ms | warpcheck, ms | Cost |\n|---|---|---|---|");
  compare("Scattered adds, `unsigned`", scatter<true, unsigned>, scatter<false, unsigned>, memory);
  compare("Scattered adds, 64 bits", scatter<true, unsigned long long>, scatter<false, unsigned long long>, memory);
  compare("Scattered adds, `float`", scatter<true, float>, scatter<false, float>, memory);
  compare("Slots from one counter", take_slots<true>, take_slots<false>, memory);
  compare("Histogram in shared memory", count_in_shared<true>, count_in_shared<false>, memory);
  compare("Acquire, then release", release_and_acquire<true>, release_and_acquire<false>, memory);
  return cudaGetLastError() == cudaSuccess ? 0 : 1;
}
