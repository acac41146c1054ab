// A GPU differs from the simulator after most of these launches, and rightly. Each feeds on the one before.
#include "../programs/test.cuh"

constexpr int kSize = 1024;

__global__ void fill(float* values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = 0.1F * i * 0.37F + 1.0F / (1 + i);
}

__global__ void transform(float* values, double* wide) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = values[i];
  wide[i] = pow(double{x}, 1.3) + cos(double{x});
  values[i] = sinf(x) * expf(-0.05F * x) + logf(x) + __expf(-x) + rsqrtf(x) + powf(x, 0.7F);
}

__global__ void sum(const float* values, float* totals) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(totals + i % 2, values[i]);
}

__global__ void keep_large(const float* values, const float* totals, int* length, int* queue) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (values[i] > totals[0] / (kSize / 2)) queue[atomicAdd(length, 1)] = i;
}

__global__ void gather(const float* values, const int* length, const int* queue, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < *length) out[i] = values[queue[i]] * 3 + 1;
}

__global__ void elect(int* leader) { atomicCAS(leader, 0, 1 + blockIdx.x * blockDim.x + threadIdx.x); }

int main() {
  float* values = zeros<float>(kSize);
  double* wide = zeros<double>(kSize);
  float* totals = zeros<float>(2);
  int* length = zeros<int>(1);
  int* queue = zeros<int>(kSize);
  float* out = zeros<float>(kSize);
  int* leader = zeros<int>(1);
  fill<<<kSize / 64, 64>>>(values);
  transform<<<kSize / 64, 64>>>(values, wide);
  sum<<<kSize / 64, 64>>>(values, totals);
  keep_large<<<kSize / 64, 64>>>(values, totals, length, queue);
  gather<<<kSize / 64, 64>>>(values, length, queue, out);
  elect<<<kSize / 64, 64>>>(leader);
  EXPECT(first(length) > 0 && first(leader) > 0);
  return ok();
}
