// A source that would include hip/hip_runtime.h under hipcc is still CUDA.
// expect: clean
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#endif
#include <cuda_fp16.h>

#include <climits>

#include "test.cuh"

struct alignas(64) Line {
  int value;
};

__global__ void convert(int* out) {
#ifdef __CUDA_ARCH__
  Line* one = new Line{__half2int_rn(__float2half(1e9F))};
  Line* many = new Line[2]{{__half2int_rz(__float2half(-1e9F))}, {0}};
  *out = one->value == INT_MAX && many[0].value == INT_MIN ? 1 : 0;
  delete one;
  delete[] many;
#endif
}

int main() {
  const std::vector<Line> on_host(2);
  int* out = zeros<int>(1);
  convert<<<1, 1>>>(out);
  EXPECT(first(out) == 1 && on_host[1].value == 0);
  return ok();
}
