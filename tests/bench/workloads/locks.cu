// Plain updates to buckets, each guarded by a spin lock: every thread synchronizes with others.
#include "workload.cuh"

constexpr int kBuckets = 4096;

__global__ void deposit(const unsigned* keys, int* locks, unsigned* sums) {
  unsigned key = keys[blockIdx.x * blockDim.x + threadIdx.x], bucket = key % kBuckets;
  while (atomicCAS(&locks[bucket], 0, 1) != 0) {
  }
  __threadfence();
  sums[bucket] += key;
  __threadfence();
  atomicExch(&locks[bucket], 0);
}

int main(int argc, char** argv) {
  const int blocks = size_argument(argc, argv, 1 << 18) / 256;
  auto keys = random_below(blocks * 256, 1 << 20);
  unsigned *d_keys = upload(keys), *sums = upload(std::vector<unsigned>(kBuckets));
  int* locks = upload(std::vector<int>(kBuckets));
  double ms = milliseconds([&] { deposit<<<blocks, 256>>>(d_keys, locks, sums); });
  std::vector<unsigned> want(kBuckets);
  for (unsigned key : keys) want[key % kBuckets] += key;
  return finish("locks", download(sums, kBuckets) == want, ms);
}
