// Runs one kernel of twins.cl on the first OpenCL device: `twins FILE NAME SIZE` prints `NAME ok N ms`.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "random_input.hpp"

namespace {

template <class T>
cl::Buffer upload(std::vector<T> values) {
  return {CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T), values.data()};
}

template <class T>
std::vector<T> download(const cl::Buffer& buffer, int count) {
  std::vector<T> values(static_cast<std::size_t>(count));
  cl::enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(T), values.data());
  return values;
}

/// Times its launches, and nothing else.
class Launcher {
 public:
  explicit Launcher(cl::Kernel kernel) : kernel_(std::move(kernel)) {}

  template <class... Arguments>
  void operator()(const cl::NDRange& threads, const cl::NDRange& block, const Arguments&... arguments) {
    const auto start = std::chrono::steady_clock::now();
    cl::KernelFunctor<Arguments...> functor(kernel_);
    functor(cl::EnqueueArgs(threads, block), arguments...).wait();
    elapsed_ += std::chrono::steady_clock::now() - start;
  }
  [[nodiscard]] double milliseconds() const { return elapsed_.count(); }

 private:
  cl::Kernel kernel_;
  std::chrono::duration<double, std::milli> elapsed_{};
};

bool matmul(Launcher& launch, int n) {
  const auto a = random_below<float>(n * n, 8);
  const auto b = random_below<float>(n * n, 8);
  const cl::Buffer c = upload(a);
  launch(cl::NDRange(n, n), cl::NDRange(16, 16), upload(a), upload(b), c, n);
  float first = 0;
  for (int k = 0, row = 0; k < n; ++k, row += n) first += a[k] * b[row];
  return download<float>(c, 1).front() == first;
}

bool stencil(Launcher& launch, int n) {
  const auto start = random_below<unsigned>(n * n, 1 << 20);
  cl::Buffer in = upload(start);
  cl::Buffer out = upload(std::vector<unsigned>(start.size()));
  for (int step = 0; step < 8; ++step, std::swap(in, out)) launch(cl::NDRange(n, n), cl::NDRange(32, 8), in, out, n);
  return download<unsigned>(out, n * n).back() == start.back();
}

bool histogram(Launcher& launch, int n) {
  const auto values = random_below<unsigned>(n, 256);
  const cl::Buffer bins = upload(std::vector<unsigned>(256));
  const int threads = (n + 16383) / 16384 * 256;
  launch(cl::NDRange(threads), cl::NDRange(256), upload(values), n, bins);
  return download<unsigned>(bins, 1).front() == std::ranges::count(values, 0U);
}

bool compact(Launcher& launch, int n) {
  const auto keep = random_below<char>(n, 2);
  const cl::Buffer count = upload(std::vector<unsigned>(1));
  launch(cl::NDRange(n), cl::NDRange(256), upload(keep), n, count, upload(std::vector<int>(keep.size())));
  return download<unsigned>(count, 1).front() == std::ranges::count(keep, 1);
}

bool gather(Launcher& launch, int n) {
  const auto columns = random_below<unsigned>(n * 8, n);
  const auto x = random_below<unsigned>(n, 100);
  const cl::Buffer y = upload(x);
  launch(cl::NDRange(n), cl::NDRange(256), upload(columns), upload(x), y);
  const auto add = [&](unsigned sum, unsigned column) { return sum + x[column]; };
  return download<unsigned>(y, 1).front() == std::accumulate(columns.begin(), columns.begin() + 8, 0U, add);
}

bool blur(Launcher& launch, int n) {
  const auto image = random_below<unsigned char>(n * n, 256);
  const cl::Buffer out = upload(std::vector<unsigned char>(image.size()));
  launch(cl::NDRange(n, n), cl::NDRange(32, 8), upload(image), out, n);
  return download<unsigned char>(out, n * n).back() == image.back();
}

bool particles(Launcher& launch, int n) {
  const auto start = random_below<double>(4 * n, 100);
  const cl::Buffer all = upload(start);
  for (int step = 0; step < 4; ++step) launch(cl::NDRange(n), cl::NDRange(256), all, 0.25);
  return download<double>(all, 1).front() == start[0] + start[2];
}

bool tiny_launches(Launcher& launch, int n) {
  const cl::Buffer cells = upload(std::vector<int>(64));
  for (int count = 0; count < n; ++count) launch(cl::NDRange(64), cl::NDRange(64), cells);
  return download<int>(cells, 1).front() == n;
}

}  // namespace

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words + 1, words + count);
  const std::map<std::string, std::function<bool(Launcher&, int)>> twins{
      {"matmul", matmul}, {"stencil", stencil}, {"histogram", histogram}, {"compact", compact},
      {"gather", gather}, {"blur", blur},       {"particles", particles}, {"tiny_launches", tiny_launches}};
  std::ifstream file(arguments.at(0));
  const std::string& name = arguments.at(1);
  Launcher launch(cl::Kernel(cl::Program(std::string(std::istreambuf_iterator<char>(file), {}), true), name.c_str()));
  const bool right = twins.at(name)(launch, std::stoi(arguments.at(2)));
  std::cout << name << (right ? " ok " : " wrong ") << launch.milliseconds() << " ms\n" << std::flush;
  // Oclgrind may crash if the default context is released at exit.
  std::_Exit(right ? 0 : 2);
} catch (const std::exception& error) {
  std::cerr << "twins: " << error.what() << '\n';
  return 1;
}
