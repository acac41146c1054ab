// With the checks off a kernel goes from thread to thread by itself. Here each thread in turn is the first to need the
// simulator, in each way that it can.
// flags: --checks none
// expect: clean
// expect assert: incomplete; says thread (2, 1, 3)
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
  assert(threadIdx.x != 2 || threadIdx.y != 1 || threadIdx.z != 3);  // <- assert
}

int main(int count, char** words) {
  if (FORM(count, words) == "assert") {
    insist<<<1, dim3(4, 3, 5)>>>();
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
  }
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
