// Does a store tear?
// One thread stores {1, 1} and another {2, 2}. Can `pair` end up as {1, 2}?
#ifdef FIXED
// Yes. An aligned number of up to 8 bytes never tears, but a GPU stores this struct as two words. Store it as one
// 8-byte number, and atomically, since racing plain stores are undefined even where they cannot tear.
#endif
// fault: data-race
#include <cstdio>

#ifdef FIXED
struct alignas(8) Pair {
#else
struct Pair {
#endif
  int first, second;
};

__device__ Pair pair;

__global__ void store() {
  const int id = 1 + blockIdx.x;
#ifdef FIXED
  atomicExch(reinterpret_cast<unsigned long long*>(&pair), id * 0x100000001ULL);
#else
  const Pair mine{id, id};
  pair = mine;
#endif
}

int main() {
  store<<<2, 1>>>();
  Pair got{};
  cudaMemcpyFromSymbol(&got, pair, sizeof got);
  std::puts(got.first == got.second && got.first != 0 ? "ok" : "wrong");
}
