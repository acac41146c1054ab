// Runs a small launch again and again from the same memory, beside a kernel that keeps the memory system busy.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <functional>

#include "tally.cuh"

namespace warpcheck::recorder {

/// The memory of a launch. In a state, each buffer starts on a word.
struct SmallMemory {
  static constexpr unsigned kMostBuffers = 16;
  static constexpr unsigned kMostWords = 128;

  unsigned char* addresses[kMostBuffers];
  unsigned sizes[kMostBuffers];
  unsigned buffers;
  unsigned words;
  unsigned char before[kMostWords * sizeof(Word)];
};

static __global__ void count_and_restore(SmallMemory memory, Tally tally) {
  __shared__ Word state[SmallMemory::kMostWords];
  auto* bytes = reinterpret_cast<unsigned char*>(state);
  for (unsigned buffer = 0, start = 0; buffer < memory.buffers; ++buffer) {
    const unsigned padded = (memory.sizes[buffer] + 7) / 8 * 8;
    for (unsigned byte = threadIdx.x; byte < padded; byte += blockDim.x) {
      const bool is_padding = byte >= memory.sizes[buffer];
      bytes[start + byte] = is_padding ? 0 : memory.addresses[buffer][byte];
      if (!is_padding) memory.addresses[buffer][byte] = memory.before[start + byte];
    }
    start += padded;
  }
  __syncthreads();
  if (threadIdx.x == 0) tally.count(state);
}

constexpr unsigned kStressWords = 1U << 18U;

static __global__ void stress(volatile unsigned* scratch, long long cycles) {
  unsigned place = blockIdx.x * blockDim.x + threadIdx.x;
  for (const long long start = clock64(); clock64() - start < cycles;) {
    place = place * 1664525U + 1013904223U;
    scratch[(place >> 8U) % kStressWords] = scratch[place % kStressWords] + 1;
  }
}

/// Leaves memory as it was. `scratch` is device memory of `kStressWords` words.
inline void repeat_launch(const std::function<cudaError_t(cudaStream_t)>& launch, const SmallMemory& memory,
                          const Tally& tally, unsigned* scratch) {
  constexpr unsigned kPerGraph = 500;
  constexpr long long kCyclesPerGraph = 8000LL * kPerGraph;
  cudaStream_t tested = nullptr;
  cudaStream_t beside = nullptr;
  check(cudaStreamCreateWithFlags(&tested, cudaStreamNonBlocking));
  check(cudaStreamCreateWithFlags(&beside, cudaStreamNonBlocking));
  check(cudaStreamBeginCapture(tested, cudaStreamCaptureModeRelaxed));
  for (unsigned count = 0; count < kPerGraph; ++count) {
    check(launch(tested));
    count_and_restore<<<1, 32, 0, tested>>>(memory, tally);
  }
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  check(cudaStreamEndCapture(tested, &graph));
  check(cudaGraphInstantiateWithFlags(&runnable, graph, 0));

  // What the kernel prints is to be seen once.
  static_cast<void>(std::fflush(stdout));
  const int output = dup(STDOUT_FILENO);
  const int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  for (std::uint64_t done = 0; done < wanted_instances(); done += kPerGraph) {
    stress<<<1 + done / kPerGraph % 64, 64, 0, beside>>>(scratch, kCyclesPerGraph);
    check(cudaGraphLaunch(runnable, tested));
    check(cudaDeviceSynchronize());
  }
  static_cast<void>(std::fflush(stdout));
  dup2(output, STDOUT_FILENO);
  close(output);
  close(nowhere);
  check(cudaGraphExecDestroy(runnable));
  check(cudaGraphDestroy(graph));
  check(cudaStreamDestroy(tested));
  check(cudaStreamDestroy(beside));
}

}  // namespace warpcheck::recorder
