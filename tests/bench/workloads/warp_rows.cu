// Warp-heavy code: one warp per row of a matrix-vector product, with a ballot and shuffles.
#include "workload.cuh"

constexpr int kColumns = 128;

__global__ void warp_rows(const unsigned* matrix, const unsigned* x, const unsigned* scale, unsigned* y) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  unsigned sum = 0;
  for (int column = lane; column < kColumns; column += 32) sum += matrix[row * kColumns + column] * x[column];
  sum *= scale[row];
  if (__ballot_sync(0xffffffff, sum != 0) != 0) {
    for (int bit = 16; bit > 0; bit /= 2) sum += __shfl_xor_sync(0xffffffff, sum, bit);
  }
  if (lane == 0) y[row] = sum;
}

int main(int argc, char** argv) {
  const int rows = size_argument(argc, argv, 1 << 15) / 8 * 8;
  auto matrix = random_below(rows * kColumns, 10), x = random_below(kColumns, 10, 2), scale = random_below(rows, 4, 3);
  std::vector<unsigned> want(rows);
  unsigned *d_matrix = upload(matrix), *d_x = upload(x), *d_scale = upload(scale), *d_y = upload(want);
  double ms = milliseconds([&] { warp_rows<<<rows / 8, 256>>>(d_matrix, d_x, d_scale, d_y); });
  for (int cell = 0; cell < rows * kColumns; ++cell)
    want[cell / kColumns] += matrix[cell] * x[cell % kColumns] * scale[cell / kColumns];
  return finish("warp_rows", download(d_y, rows) == want, ms);
}
