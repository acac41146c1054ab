// What the test programs share. One that has several forms picks by its argument.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#define EXPECT(...)                                                  \
  do {                                                               \
    if (!(__VA_ARGS__)) {                                            \
      std::printf("line %d: %s is false\n", __LINE__, #__VA_ARGS__); \
      std::exit(1);                                                  \
    }                                                                \
  } while (false)

/// For the end of `main`.
inline int ok() { return std::puts("ok") < 0 ? 1 : 0; }

template <class T>
T* zeros(size_t count) {
  T* buffer = nullptr;
  cudaMalloc(&buffer, count * sizeof(T));
  cudaMemset(buffer, 0, count * sizeof(T));
  cudaDeviceSynchronize();
  return buffer;
}

template <class T>
std::vector<T> read(const T* buffer, size_t count) {
  std::vector<T> values(count);
  cudaMemcpy(values.data(), buffer, count * sizeof(T), cudaMemcpyDeviceToHost);
  return values;
}

template <class T>
T first(const T* buffer) {
  return read(buffer, 1).front();
}

#define FORM(count, words) std::string((count) > 1 ? (words)[1] : "")
