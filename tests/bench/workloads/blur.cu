// Bytes: a 3 x 3 blur of an 8-bit image.
#include "workload.cuh"

__host__ __device__ inline unsigned char blurred(const unsigned char* in, int x, int y, int n) {
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return in[y * n + x];
  unsigned sum = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx) sum += in[(y + dy) * n + x + dx];
  return sum / 9;
}

__global__ void blur(const unsigned char* in, unsigned char* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * n + x] = blurred(in, x, y, n);
}

int main(int argc, char** argv) {
  const int n = size_argument(argc, argv, 2048) / 32 * 32;
  auto values = random_below(n * n, 256);
  std::vector<unsigned char> image(values.begin(), values.end()), want(n * n);
  unsigned char *in = upload(image), *out = upload(want);
  double ms = milliseconds([&] { blur<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(in, out, n); });
  for (int cell = 0; cell < n * n; ++cell) want[cell] = blurred(image.data(), cell % n, cell / n, n);
  return finish("blur", download(out, n * n) == want, ms);
}
