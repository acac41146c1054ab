// Runs a litmus test on the GPU, thousands of instances at a time. Each thread of a test is a lane of a warp of its
// own. From launch to launch the pairing of lanes, the addresses and the stress change.
//
// A `Test` has kBlocks, kSeats (the most threads in a block), kThreads, kLocations and kTerms; `initial(location)`;
// `is_seated(block, seat)`; `run(block, seat, cells, terms)`, which is false if a loop gave up; and `finish(cells,
// terms)`.
#pragma once

#include <warpcheck/atomic.hpp>

#include <random>

#include "tally.cuh"

namespace warpcheck::recorder {

using Value = long long;
using abi::operation;
using namespace detail;

/// How often a thread may jump before its instance is given up.
constexpr unsigned kMostJumps = 4096;
constexpr unsigned kMostInstances = 16384;
constexpr unsigned kWidestSpacing = 16;
constexpr unsigned kScratchWords = 1U << 16U;

__device__ inline Value weak_load(const Value* cell) {
  Value value = 0;
  asm volatile("ld.weak.b64 %0, [%1];" : "=l"(value) : "l"(cell) : "memory");
  return value;
}
// NOLINTNEXTLINE(readability-non-const-parameter)
__device__ inline void weak_store(Value* cell, Value value) {
  asm volatile("st.weak.b64 [%0], %1;" ::"l"(cell), "l"(value) : "memory");
}

struct Round {
  unsigned instances;  ///< a power of two
  unsigned seed;
  unsigned spacing;
  unsigned stress;
  bool mixes_lanes;
  Value* cells;
  Word* terms;
  unsigned* arrived;  ///< and, above the count, whether a thread gave up
  unsigned* scratch;

  /// A permutation of the instances, and another for each `salt`.
  __device__ unsigned permuted(unsigned number, unsigned salt) const {
    const unsigned key = (seed + salt) * 2654435761U >> 8U;
    if (mixes_lanes) return (number * (key | 1U) + (key >> 9U)) % instances;
    return (number / 32 * (key | 1U) + (key >> 9U)) % (instances / 32) * 32 + number % 32;
  }
  __device__ Value* cell(unsigned instance, unsigned location) const {
    return cells + (location * instances + permuted(instance, 64 + location)) * spacing;
  }
};

constexpr unsigned kGaveUp = 1U << 16U;

template <class Test>
__global__ void prepare(Round round) {
  const unsigned instance = blockIdx.x * blockDim.x + threadIdx.x;
  for (unsigned location = 0; location < Test::kLocations; ++location)
    *round.cell(instance, location) = Test::initial(location);
  round.arrived[instance] = 0;
}

template <class Test>
__global__ void run_threads(Round round) {
  constexpr unsigned kMostPolls = 256;
  const unsigned block = blockIdx.x % Test::kBlocks;
  const unsigned seat = threadIdx.x / 32;
  if (!Test::is_seated(block, seat)) return;
  const unsigned instance = round.permuted(blockIdx.x / Test::kBlocks * 32 + threadIdx.x % 32, block);
  Value* cells[Test::kLocations + 1];
  for (unsigned location = 0; location < Test::kLocations; ++location) cells[location] = round.cell(instance, location);

  atomic_add(round.arrived[instance], 1);
  for (unsigned polls = 0; polls < kMostPolls && atomic_load(round.arrived[instance]) < Test::kThreads;) ++polls;
  __syncwarp();
  for (unsigned count = 0; count < round.stress; ++count)
    atomic_store(round.scratch[(instance * 2654435761U + count * round.seed) >> 16U], count);
  if (!Test::run(block, seat, cells, round.terms + instance * Test::kTerms))
    atomic_or(round.arrived[instance], kGaveUp);
}

template <class Test>
__global__ void collect(Round round, Tally tally) {
  const unsigned instance = blockIdx.x * blockDim.x + threadIdx.x;
  Value* cells[Test::kLocations + 1];
  for (unsigned location = 0; location < Test::kLocations; ++location) cells[location] = round.cell(instance, location);
  Test::finish(cells, round.terms + instance * Test::kTerms);
  if (round.arrived[instance] < kGaveUp) tally.count(round.terms + instance * Test::kTerms);
}

template <class T>
T* zeros(std::size_t count) {
  T* memory = nullptr;
  check(cudaMalloc(&memory, (count + 1) * sizeof(T)));
  check(cudaMemset(memory, 0, (count + 1) * sizeof(T)));
  return memory;
}

template <class Test>
void run_test(Writer& writer) {
  // All the threads of an instance have to be resident at once.
  int multiprocessors = 0;
  int blocks_on_each = 0;
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_on_each, run_threads<Test>, 32 * Test::kSeats, 0));
  Round round{kMostInstances};
  while (round.instances > 32 && round.instances / 32 * Test::kBlocks > unsigned(multiprocessors * blocks_on_each))
    round.instances /= 2;
  round.cells = zeros<Value>(std::size_t{Test::kLocations} * round.instances * kWidestSpacing);
  round.terms = zeros<Word>(round.instances * Test::kTerms);
  round.arrived = zeros<unsigned>(round.instances);
  round.scratch = zeros<unsigned>(kScratchWords);
  void* rows = zeros<char>(Tally::bytes_for(Test::kTerms));
  const Tally tally(rows, Test::kTerms);

  std::mt19937 random;  // NOLINT(cert-msc32-c, cert-msc51-cpp): every test gets the same rounds
  for (std::uint64_t done = 0; done < wanted_instances(); done += round.instances) {
    round.seed = random();
    round.spacing = random() % 2 == 0 ? kWidestSpacing : 1U << random() % 4;
    round.stress = random() % 5;
    round.mixes_lanes = random() % 4 != 0;
    prepare<Test><<<round.instances / 32, 32>>>(round);
    run_threads<Test><<<round.instances / 32 * Test::kBlocks, 32 * Test::kSeats>>>(round);
    collect<Test><<<round.instances / 32, 32>>>(round, tally);
  }
  check(cudaGetLastError());
  tally.write(writer);
  writer.flush();
  for (void* memory : {rows, static_cast<void*>(round.cells), static_cast<void*>(round.terms),
                       static_cast<void*>(round.arrived), static_cast<void*>(round.scratch)}) {
    check(cudaFree(memory));
  }
}

}  // namespace warpcheck::recorder
