// Many launches of one small block, beside 8 GB that nothing touches.
#include "workload.cuh"

__global__ void bump(unsigned* cells) { cells[threadIdx.x] += 1; }

int main(int argc, char** argv) {
  const int launches = size_argument(argc, argv, 10000);
  void* untouched = nullptr;
  CHECK(cudaMalloc(&untouched, size_t(8) << 30));
  unsigned* cells = upload(std::vector<unsigned>(64));
  double ms = milliseconds([&] {
    for (int i = 0; i < launches; ++i) bump<<<1, 64>>>(cells);
  });
  return finish("tiny_launches", download(cells, 64) == std::vector<unsigned>(64, launches), ms);
}
