// Irregular reads: a sparse matrix with eight random entries in each row, times a vector.
#include "workload.cuh"

constexpr int kPerRow = 8;

__global__ void gather(const unsigned* columns, const unsigned* x, unsigned* y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned sum = 0;
  for (int k = 0; k < kPerRow; ++k) sum += x[columns[row * kPerRow + k]];
  y[row] = sum;
}

int main(int argc, char** argv) {
  const int n = size_argument(argc, argv, 1 << 19) / 256 * 256;
  auto columns = random_below(n * kPerRow, n), x = random_below(n, 100, 2);
  std::vector<unsigned> want(n);
  unsigned *d_columns = upload(columns), *d_x = upload(x), *d_y = upload(want);
  double ms = milliseconds([&] { gather<<<n / 256, 256>>>(d_columns, d_x, d_y); });
  for (int entry = 0; entry < n * kPerRow; ++entry) want[entry / kPerRow] += x[columns[entry]];
  return finish("gather", download(d_y, n) == want, ms);
}
