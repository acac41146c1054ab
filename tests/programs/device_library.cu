// printf, assert, the device heap, clocks, narrow floats, and what stops a kernel.
// expect: clean
// expect assertion: incomplete; says value == 0
// expect division: incomplete; says division by zero
// expect assembly: incomplete; says inline PTX
// expect nested: incomplete; says dynamic parallelism
// expect heap_overrun: out-of-bounds
// expect heap_early_free: use-after-free
// expect constant_overrun: out-of-bounds
// expect mixed_sizes: data-race
// expect volatile_flag: clean, with a warning
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cassert>

#include "test.cuh"

__constant__ int table[4];

__global__ void nothing() {}

__global__ void stops(int* cell, char how) {
  const int value = *cell + (how == 'a' ? 1 : 0);
  assert(value == 0);                                                 // <- assertion
  if (how == 'd') *cell = 7 / value;                                  // <- division
  if (how == 'p') asm volatile("mov.u32 %0, %%smid;" : "=r"(*cell));  // <- assembly
  if (how == 'n') nothing<<<1, 1>>>();                                // <- nested
  if (how == 'c') *cell = table[4 + value];                           // <- constant_overrun
}

__global__ void use_heap(int* sum, int length, bool waits) {
  __shared__ int* numbers;
  if (threadIdx.x == 0) numbers = new int[length];
  __syncthreads();
  numbers[threadIdx.x] = 1;  // <- heap_overrun, heap_early_free
  if (waits) __syncthreads();
  if (threadIdx.x != 0) return;
  atomicAdd(sum, numbers[0]);
  delete[] numbers;  // <- heap_early_free
}

__global__ void narrow_sums(__half2* halves, __nv_bfloat16* brain, float4* vector) {
  atomicAdd(halves, __floats2half2_rn(0.5F, rsqrtf(0.25F)));
  atomicAdd(brain, __float2bfloat16(__saturatef(3)));
  atomicAdd(vector, make_float4(1, 2, 3, __popc(15)));
}

__global__ void mix_sizes(unsigned* word) {
  if (threadIdx.x == 0) atomicCAS(reinterpret_cast<unsigned short*>(word), 0, 1);  // <- mixed_sizes
  if (threadIdx.x == 1) word[1] = *static_cast<volatile unsigned*>(word);          // <- mixed_sizes
}

__global__ void raise_flag(volatile int* flag) {
  if (blockIdx.x == 0) *flag = 1;  // <- volatile_flag
  while (*flag == 0) {             // <- volatile_flag
  }
}

__global__ void say_ok() {
  for (const long long start = clock64(); clock64() - start < 1'000'000'000;) {
  }
  if (threadIdx.x == 1) printf("%sk\n", "o");
}

int main(int count, char** words) {
  const std::string form = FORM(count, words);
  int* cell = zeros<int>(2);
  stops<<<1, 1>>>(cell, form == "assembly" ? 'p' : form.c_str()[0]);
  if (form == "assertion") EXPECT(cudaDeviceSynchronize() == cudaErrorAssert);
  if (form == "mixed_sizes") mix_sizes<<<1, 2>>>(zeros<unsigned>(2));
  if (form == "volatile_flag") raise_flag<<<2, 1>>>(zeros<int>(1));

  use_heap<<<3, 4>>>(cell, form == "heap_overrun" ? 3 : 4, form != "heap_early_free");
  EXPECT(first(cell) == 3);

  auto* halves = zeros<__half2>(1);
  auto* brain = zeros<__nv_bfloat16>(1);
  auto* vector = zeros<float4>(1);
  narrow_sums<<<3, 100>>>(halves, brain, vector);
  EXPECT(__low2float(first(halves)) == 150 && __high2float(first(halves)) == 600);
  EXPECT(__bfloat162float(first(brain)) == 256 && first(vector).w == 1200);
  say_ok<<<1, 2>>>();
}
