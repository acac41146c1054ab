// Cooperative groups, libcu++'s barrier and semaphore, and the warp functions beyond shuffles.
// expect: clean
// expect early_exit: deadlock; says 1 have exited
// expect plain_launch: incomplete; says cudaLaunchCooperativeKernel
// expect narrow_semaphore: scope-race
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cuda/barrier>
#include <cuda/semaphore>

#include "test.cuh"

namespace cg = cooperative_groups;

__global__ void rotate(int* cells, bool exits_early) {
  const cg::grid_group grid = cg::this_grid();
  if (exits_early && blockIdx.x == 1) return;
  for (int round = 0; round < 3; ++round) {
    const int next = cells[(grid.thread_rank() + 33) % grid.size()];
    grid.sync();  // <- early_exit, plain_launch
    cells[grid.thread_rank()] = next + 1;
    cg::sync(grid);
  }
}

__global__ void partitions(int* failures) {
  const cg::thread_block block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<8>(block);
  const int rank = static_cast<int>(block.thread_rank()), lane = rank % 32;
  bool right = cg::reduce(tile, rank, cg::plus<int>()) == rank / 8 * 64 + 28 && tile.meta_group_rank() == rank / 8U &&
               cg::exclusive_scan(tile, 1) == rank % 8 && tile.ballot(rank % 8 == 1) == 2 &&
               cg::reduce(cg::tiled_partition<64>(block), 1, cg::plus<int>()) == 64;
  if (lane % 3 == 0) {
    const cg::coalesced_group active = cg::coalesced_threads();
    right = right && __activemask() == 0x49249249 && active.size() == 11 && active.shfl(lane, 2) == 6 &&
            cg::reduce(active, lane, cg::greater<int>()) == 30;
  }
  const cg::coalesced_group side = cg::binary_partition(cg::tiled_partition<32>(block), lane < 5);
  right = right && side.size() == (lane < 5 ? 5U : 27U) &&
          __match_any_sync(~0U, lane / 16) == 0xffffU << lane / 16 * 16 && __reduce_min_sync(~0U, lane - 7) == -7 &&
          __shfl_sync(~0U, lane, 1, 4) == lane / 4 * 4 + 1 && __syncthreads_and(rank < 128) &&
          !__syncthreads_or(rank > 128);
  if (!right) atomicAdd(failures, 1);
}

__global__ void pass_through_barrier(int* out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ int cells[64];
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  for (int round = 1; round <= 3; ++round) {
    cells[threadIdx.x] = round;
    barrier.arrive_and_wait();
    atomicAdd(out, cells[63 - threadIdx.x]);
    barrier.wait(barrier.arrive());
  }
}

template <cuda::thread_scope Scope>
__device__ cuda::binary_semaphore<Scope> turnstile{1};

template <cuda::thread_scope Scope>
__global__ void take_turns(int* total) {
  turnstile<Scope>.acquire();  // <- narrow_semaphore
  *total += 1;
  turnstile<Scope>.release();
}

int main(int count, char** words) {
  const std::string form = FORM(count, words);
  int* cells = zeros<int>(256);
  bool exits_early = form == "early_exit";
  void* arguments[] = {&cells, &exits_early};
  if (form == "plain_launch") rotate<<<4, 64>>>(cells, false);
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(rotate), 4, 64, arguments);
  EXPECT(read(cells, 256) == std::vector<int>(256, 3));

  int* results = zeros<int>(3);
  partitions<<<2, 128>>>(results);
  pass_through_barrier<<<2, 64>>>(results + 1);
  (form == "narrow_semaphore" ? take_turns<cuda::thread_scope_block>
                              : take_turns<cuda::thread_scope_device>)<<<3, 5>>>(results + 2);
  EXPECT(read(results, 3) == std::vector<int>{0, 2 * 64 * 6, 15});
  return ok();
}
