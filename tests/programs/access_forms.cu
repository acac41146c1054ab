// Every form of access reaches a hook, whatever optimization is asked for: each marked line overruns its buffer.
// flags: -O3
// expect: out-of-bounds
#include <algorithm>
#include <cstring>

#include "test.cuh"

struct Three {
  char bytes[3];
};
struct Large {
  int words[100];
};
struct Bits {
  unsigned low : 3, high : 7;
};
struct __attribute__((packed)) Packed {
  char tag;
  int value;
};

__device__ __noinline__ int take(float3 value) { return static_cast<int>(value.x); }
__device__ __noinline__ int take(Large value) { return value.words[1]; }
__device__ __noinline__ float3 give() { return make_float3(1, 2, 3); }
__device__ __noinline__ Large give_large() { return Large(); }

template <class T>
__device__ T* past(char* buffer) {
  static int next = 0;
  return reinterpret_cast<T*>(buffer + 1024 * ++next);
}

__global__ void touch(char* buffer, int* out) {
  int sum = 0;
  sum += *past<char>(buffer);                          // <- here
  sum += *past<short>(buffer);                         // <- here
  sum += static_cast<int>(*past<double>(buffer));      // <- here
  sum += *past<volatile int>(buffer);                  // <- here
  sum += past<Bits>(buffer)->high;                     // <- here
  sum += past<Packed>(buffer)->value;                  // <- here
  sum += take(*past<float3>(buffer));                  // <- here
  sum += take(*past<Large>(buffer));                   // <- here
  sum += __ldg(past<int>(buffer));                     // <- here
  const int4 vector = *past<int4>(buffer);             // <- here
  *past<long>(buffer) = 1;                             // <- here
  *past<Three>(buffer) = Three{{1, 2, 3}};             // <- here
  *past<int4>(buffer) = vector;                        // <- here
  *past<float3>(buffer) = give();                      // <- here
  *past<Large>(buffer) = give_large();                 // <- here
  *past<Large>(buffer) = {};                           // <- here
  past<Bits>(buffer)->low = 1;                         // <- here
  std::memcpy(past<int>(buffer), &sum, sizeof sum);    // <- here
  std::memcpy(&sum, past<int>(buffer), sizeof sum);    // <- here
  std::memset(past<int>(buffer), 0, 8);                // <- here
  std::fill_n(past<char>(buffer), 4, 1);               // <- here
  std::copy_n(out, 1, past<int>(buffer));              // <- here
  __builtin_memset(past<int>(buffer), 0, 8);           // <- here
  __builtin_memcpy(past<int>(buffer), out, 3);         // <- here
  __builtin_memmove(&sum, past<int>(buffer), 3);       // <- here
  sum += std::memcmp(out, past<int>(buffer), 4) == 0;  // <- here
  char* text = past<char>(buffer);
  sum += std::equal(text, text + 4, reinterpret_cast<char*>(out));  // <- here
  sum += std::find(text + 8, text + 12, 'a') != text;               // <- here
  int* twice = past<int>(buffer);
  *twice = 1;        // <- here
  *twice = 2;        // <- here
  sum += *twice;     // <- here
  while (!*twice) {  // <- here
  }
  *out = sum;
}

int main() { touch<<<1, 1>>>(zeros<char>(1), zeros<int>(1)); }
