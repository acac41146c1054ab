// expect: clean
// The slot number is the value that fetch_add returns.
#include <cuda_runtime.h>
#include <cstdio>
#include <cuda/atomic>
#include <vector>

__global__ void numberRuns(const int* id, int n, int* count, int* slotOf) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int slot = -1;
  if (i == 0 || id[i] != id[i - 1]) {  // the first element of a run
    cuda::atomic_ref<int, cuda::thread_scope_device> next(*count);
    slot = next.fetch_add(1, cuda::memory_order_relaxed);
  }
  slotOf[i] = slot;
}

int main() {
  const int runs = 300, length = 5, n = runs * length;
  std::vector<int> id(n), slotOf(n), takers(runs);
  for (int i = 0; i < n; ++i) id[i] = i / length;
  int *dId, *dCount, *dSlotOf;
  cudaMalloc(&dId, n * sizeof(int));
  cudaMalloc(&dCount, sizeof(int));
  cudaMalloc(&dSlotOf, n * sizeof(int));
  cudaMemcpy(dId, id.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(dCount, 0, sizeof(int));
  numberRuns<<<(n + 127) / 128, 128>>>(dId, n, dCount, dSlotOf);
  cudaMemcpy(slotOf.data(), dSlotOf, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(dId);
  cudaFree(dCount);
  cudaFree(dSlotOf);
  for (int s : slotOf)
    if (s >= 0 && s < runs) ++takers[s];
  bool good = takers == std::vector<int>(runs, 1);
  std::puts(good ? "ok" : "wrong");
  return good ? 0 : 2;
}
