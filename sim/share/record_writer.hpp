// How a program on the GPU machine passes what it saw to `warpcheck record`: as CBOR, which needs no library to write.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace warpcheck::recorder {

[[noreturn]] inline void give_up(const std::string& why) {
  static_cast<void>(std::fflush(nullptr));
  static_cast<void>(std::fprintf(stderr, "warpcheck: %s\n", why.c_str()));
  std::_Exit(67);
}

inline void check(cudaError_t status) {
  if (status != cudaSuccess) give_up(std::string("the GPU says: ") + cudaGetErrorString(status));
}

inline std::uint64_t wanted_instances() { return std::strtoull(std::getenv("WARPCHECK_INSTANCES"), nullptr, 10); }

/// Writes a sequence of items, of which the first describes the device.
class Writer {
 public:
  Writer() : file_(std::fopen(std::getenv("WARPCHECK_DUMP"), "wb")) {
    cudaDeviceProp device{};
    int number = 0;
    cudaError_t status = cudaGetDevice(&number);
    if (status == cudaSuccess) status = cudaGetDeviceProperties(&device, number);
    if (status != cudaSuccess) give_up(std::string("there is no GPU to record on: ") + cudaGetErrorString(status));
    map(2).text("device").text(device.name).text("toolkit");
    text("CUDA " + std::to_string(CUDART_VERSION / 1000) + '.' + std::to_string(CUDART_VERSION % 1000 / 10));
  }

  Writer& number(std::uint64_t value) { return head(0, value); }
  Writer& bytes(const std::string& value) { return head(2, value.size()).put(value.data(), value.size()); }
  Writer& text(const std::string& value) { return head(3, value.size()).put(value.data(), value.size()); }
  Writer& array(std::size_t items) { return head(4, items); }
  Writer& map(std::size_t pairs) { return head(5, pairs); }
  void flush() {
    if (std::fflush(file_) != 0) give_up("the record cannot be written");
  }

 private:
  Writer& head(unsigned type, std::uint64_t value) {
    constexpr unsigned kEightBytesFollow = 27;
    unsigned char encoded[9] = {static_cast<unsigned char>(type << 5U | kEightBytesFollow)};
    for (unsigned index = 1; index < sizeof encoded; ++index) encoded[index] = value >> (64 - 8 * index) & 0xffU;
    return put(encoded, sizeof encoded);
  }
  Writer& put(const void* data, std::size_t size) {
    constexpr std::uint64_t kLargestRecord = std::uint64_t{1} << 31U;
    written_ += size;
    if (written_ > kLargestRecord) give_up("a record holds at most 2 GiB: use a smaller input");
    if (file_ == nullptr || std::fwrite(data, 1, size, file_) != size) give_up("the record cannot be written");
    return *this;
  }

  std::FILE* file_;
  std::uint64_t written_ = 0;
};

}  // namespace warpcheck::recorder
