// What every workload shares: a size argument, seeded input, timing and the result line.
#pragma once
#include <cuda_runtime.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                                        \
  do {                                                                     \
    cudaError_t status = (call);                                           \
    if (status != cudaSuccess) {                                           \
      std::fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(status)); \
      std::exit(3);                                                        \
    }                                                                      \
  } while (0)

inline int size_argument(int argc, char** argv, int fallback) { return argc > 1 ? std::atoi(argv[1]) : fallback; }

inline std::vector<unsigned> random_below(size_t count, unsigned bound, unsigned long long seed = 1) {
  std::vector<unsigned> values(count);
  for (unsigned& value : values) {
    seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
    value = static_cast<unsigned>(seed >> 33) % bound;
  }
  return values;
}

template <class T>
T* upload(const std::vector<T>& host) {
  T* device = nullptr;
  CHECK(cudaMalloc(&device, host.size() * sizeof(T)));
  CHECK(cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

template <class T>
std::vector<T> download(const T* device, size_t count) {
  std::vector<T> host(count);
  CHECK(cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost));
  return host;
}

static __global__ void warm_up() {}

// Wall time from the first launch to the end of the last, with start-up kept out.
template <class Launches>
double milliseconds(Launches launches) {
  warm_up<<<1, 1>>>();
  CHECK(cudaDeviceSynchronize());
  auto start = std::chrono::steady_clock::now();
  launches();
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

inline int finish(const char* name, bool right, double ms) {
  std::printf("%s %s %.3f ms\n", name, right ? "ok" : "wrong", ms);
  return right ? 0 : 2;
}
