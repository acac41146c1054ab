// With the checks off a kernel goes from thread to thread by itself. Here each thread in turn is the first to need the
// simulator, in each way that it can. It makes its own atomics too, and those have to count and to wait rightly.
// flags: --checks none
// expect: clean
// expect assert: incomplete; says block 777, thread (2, 1, 3)
// expect stray: invalid-pointer
#include <cassert>

#include "test.cuh"

enum class Need { nothing, counter, wait, barrier, vote, shared_memory };

__device__ unsigned rank_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }

// In block b, the threads before b leave at once. Each of the others adds 2 to its own cell.
__global__ void late_need(Need need, unsigned* cells, unsigned* words) {
  __shared__ unsigned handed;
  const unsigned size = gridDim.x, first = blockIdx.x, rank = rank_in_block();
  ++cells[first * size + rank];
  if (rank < first) return;
  bool right = true;
  if (need == Need::counter) right = atomicAdd(&words[first], 1) < size - first;
  if (need == Need::wait) {
    while (atomicAdd(&words[first], 0) != size - 1 - rank) {
    }
    atomicAdd(&words[first], 1);
  }
  if (need == Need::barrier) {
    if (rank == size - 1) handed = first + 1;
    __syncthreads();
    right = handed == first + 1;
  }
  if (need == Need::vote) right = __syncthreads_count(1) == static_cast<int>(size - first);
  if (need == Need::shared_memory) atomicAdd(&handed, 1);
  if (right) ++cells[first * size + rank_in_block()];
}

__global__ void insist() {
  assert(blockIdx.x != 777 || threadIdx.x != 2 || threadIdx.y != 1 || threadIdx.z != 3);  // <- assert
}

// Most blocks never need the simulator, so one runs on into the next.
__global__ void number_cells(unsigned* cells, unsigned blocks_per_barrier) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  if (block % blocks_per_barrier == blocks_per_barrier - 1) __syncthreads();
  const unsigned cell = block * blockDim.x * blockDim.y * blockDim.z + rank_in_block();
  cells[cell] += cell + 1;
}

struct Totals {
  unsigned count, spread[7], wrapped, bits;
  int least;
  unsigned long long wide;
  float sum, tiny;
};

__global__ void total_up(Totals* totals) {
  __shared__ unsigned own[2];
  const unsigned me = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x < 2) own[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned turn = 0; turn < 20; ++turn) atomicAdd(&own[turn % 2], 1);
  atomicAdd(&totals->spread[me % 7], 1);
  atomicInc(&totals->wrapped, 999);
  atomicXor(&totals->bits, me % 3 == 0 ? 1 : 0);
  atomicMin(&totals->least, -static_cast<int>(me));
  atomicAdd(&totals->wide, 1ULL << 32U);
  atomicAdd(&totals->sum, 0.5F);
  atomicAdd(&totals->tiny, 1e-40F);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(&totals->count, own[0] + own[1]);
}

// Each try changes memory. The last thread of the grid makes the first permit.
__global__ void take_turns(int* permits, unsigned* taken) {
  if (threadIdx.x == blockDim.x - 1 && blockIdx.x == gridDim.x - 1) atomicAdd(permits, 1);
  if (threadIdx.x != 0) return;
  for (bool has_permit = false; !has_permit;) {
    atomicAdd(&permits[1], 1);
    has_permit = atomicCAS(permits, 1, 0) == 1;
  }
  __threadfence();
  ++*taken;
  __threadfence();
  atomicExch(permits, 1);
}

__global__ void add_to(unsigned* word) {
  atomicAdd(word, 1);  // <- stray
}

int main(int count, char** words) {
  if (FORM(count, words) == "assert") {
    insist<<<1000, dim3(4, 3, 5)>>>();
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
  }
  if (FORM(count, words) == "stray") {
    unsigned on_host = 0;
    add_to<<<1, 1>>>(&on_host);
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
  }

  for (const dim3 shape : {dim3(1), dim3(33), dim3(1, 5), dim3(4, 3, 5)}) {
    for (const unsigned blocks_per_barrier : {3U, 100U, 10000U}) {
      const size_t size = size_t{11 * 13 * 7} * shape.x * shape.y * shape.z;
      auto* cells = zeros<unsigned>(size);
      number_cells<<<dim3(11, 13, 7), shape>>>(cells, blocks_per_barrier);
      const std::vector<unsigned> found = read(cells, size);
      for (size_t cell = 0; cell < size; ++cell) EXPECT(found[cell] == cell + 1);
    }
  }

  for (const unsigned blocks : {1U, 700U}) {
    const unsigned threads = blocks * 210;
    auto* totals = zeros<Totals>(1);
    total_up<<<blocks, 210>>>(totals);
    const Totals found = first(totals);
    EXPECT(found.count == 20 * threads && found.wrapped == threads % 1000 && found.bits == threads / 3 % 2);
    for (const unsigned part : found.spread) EXPECT(part == threads / 7);
    EXPECT(found.least == 1 - static_cast<int>(threads) && found.wide == (1ULL << 32U) * threads);
    EXPECT(found.sum == 0.5F * static_cast<float>(threads) && found.tiny == 0);
  }

  auto* taken = zeros<unsigned>(1);
  take_turns<<<8, 32>>>(zeros<int>(2), taken);
  EXPECT(first(taken) == 8);

  for (const dim3 shape : {dim3(1), dim3(2), dim3(70), dim3(1, 5), dim3(1, 1, 5), dim3(4, 3, 5)}) {
    const size_t size = size_t{shape.x} * shape.y * shape.z;
    for (const Need need : {Need::nothing, Need::counter, Need::wait, Need::barrier, Need::vote, Need::shared_memory}) {
      auto* cells = zeros<unsigned>(size * size);
      late_need<<<size, shape>>>(need, cells, zeros<unsigned>(size));
      const std::vector<unsigned> found = read(cells, size * size);
      for (size_t cell = 0; cell < found.size(); ++cell) EXPECT(found[cell] == (cell % size < cell / size ? 1 : 2));
    }
  }
  return ok();
}
