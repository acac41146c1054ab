// Launches, shared variables and device variables, in the ways that people write them.
// expect: clean
#include <cstdint>

#include "test.cuh"

struct Pair {
  int a, b;
};

__shared__ int at_file_scope[4];
extern __shared__ __align__(8) unsigned char dynamic_bytes[];
namespace inner {
__shared__ int in_namespace;
__device__ int counter = 5, other[2] = {1, 2};
}  // namespace inner
extern __device__ int declared_first[];
__device__ int declared_first[3] = {7, 8, 9};
static __device__ volatile unsigned flag;
__device__ int* points_at_counter = &inner::counter;
__constant__ Pair constants[2];
__constant__ const int table[] = {10, 20};
__device__ const int kFolded = 2;
__managed__ int managed = 3;
template <class T>
__device__ T by_type = 4;
__device__ int twice(int x) { return 2 * x; }
__device__ int (*function)(int) = twice;

template <class T>
struct SharedMemory {
  __device__ operator T*() {
    extern __shared__ int storage[];
    return reinterpret_cast<T*>(storage);
  }
};

__device__ int shadows(const int* at_file_scope) { return *at_file_scope; }

template <class T, int N = 2>
__global__ void __launch_bounds__(64) shared_spellings(T* __restrict__ out) {
  static __shared__ T first[N][N], *pointer;
  __shared__ volatile int second;
  alignas(16) __shared__ struct {
    int x;
  } unnamed;
  int __shared__ third[kFolded];
  float* dynamic = SharedMemory<float>();
  const auto write = [=] { first[1][1] = 1; };
  if (threadIdx.x == 0) {
    write();
    pointer = &first[1][1];
    second = 2;
    unnamed.x = 3;
    third[1] = 4;
    at_file_scope[0] = 5;
    inner::in_namespace = 6;
    dynamic[0] = 7;
  }
  __syncthreads();
  out[threadIdx.x] = *pointer + second + unnamed.x + third[1] + shadows(::at_file_scope) + inner::in_namespace +
                     *reinterpret_cast<float*>(dynamic_bytes) + sizeof first;
}

__global__ void device_variables(int* out) {
  static int calls;
  flag = 1;
  managed += by_type<int>;
  *out =
      ++calls + *points_at_counter + inner::other[1] + declared_first[2] + constants[1].b + table[flag] + function(50);
}

__global__ void overloaded(int* out, long value = 1) { *out = static_cast<int>(value); }
__global__ void overloaded(int* out, const Pair* unused, Pair pair) { *out = unused == nullptr ? pair.b : 0; }
template <class... Values>
__global__ void variadic(int* out, Values... values) {
  *out = (values + ...);
}
template <class Function>
__global__ void apply(Function function_object) {
  function_object(threadIdx.x);
}
extern "C" __global__ void with_c_linkage(int* out) { *out = sizeof __func__; }

// A program's own overload takes the place of the one that only explains.
__device__ uint64_t atomicAdd(uint64_t* address, uint64_t value) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(address), value);
}
__global__ void count(uint64_t* total) { atomicAdd(total, 1); }

#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)

int main() {
  int* out = zeros<int>(2);
  shared_spellings<<<2 - 1, dim3(2), sizeof(float)>>>(out);
  EXPECT(read(out, 2) == std::vector<int>(2, 28 + 16));

  const Pair pairs[2] = {{1, 2}, {3, 4}};
  cudaMemcpyToSymbol(constants, pairs, sizeof pairs);
  LAUNCH(device_variables, out);
  LAUNCH(device_variables, out);
  EXPECT(first(out) == 2 + 5 + 2 + 9 + 4 + 20 + 100);
  EXPECT(managed == 11);
  int counter = 0;
  cudaMemcpyFromSymbol(&counter, inner::counter, sizeof counter);
  EXPECT(counter == 5);

  overloaded<<<1, 1>>>(out);
  EXPECT(first(out) == 1);
  out == nullptr ? overloaded<<<1, 1>>>(out, 'a') : overloaded<<<1, 1>>>(out, NULL, {5, 6});
  EXPECT(first(out) == 6);
  variadic<<<1, 1>>>(out, 1, 2L, 3.0);
  EXPECT(first(out) == 6);
  apply<<<1, 2>>>([=] __device__(int i) { out[i] = i + 7; });
  EXPECT(read(out, 2) == std::vector<int>{7, 8});
  void (*kernels[])(int*) = {with_c_linkage};
  kernels[0]<<<1, 1>>>(out);
  EXPECT(first(out) == sizeof "with_c_linkage");

  int a = 20, b = 22;
  void* arguments[] = {&out, &a, &b};
  EXPECT(cudaLaunchKernel(reinterpret_cast<void*>(variadic<int, int>), 1, 1, arguments) == cudaSuccess);
  EXPECT(first(out) == 42);

  const dim3 blockDim(3), gridDim(2);
  uint64_t* total = zeros<uint64_t>(1);
  count<<<gridDim, blockDim>>>(total);
  EXPECT(first(total) == 6);
  return ok();
}
