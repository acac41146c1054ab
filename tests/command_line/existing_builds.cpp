// Projects that were written for nvcc, and features that are refused.
#include "harness.hpp"

using namespace test;

namespace {

const std::string kCompiler = WARPCHECK_BUILD "/bin/nvcc";

struct WithProject : Workspace {
  WithProject() {
    write("kernel.cu", R"(#include <cstring>
extern __device__ int table[];
__device__ int twice(int);
__global__ void fill(int* out, int stride) { std::memset(out + stride * threadIdx.x, twice(table[1]), 4); }
void launch(int* out, int stride) { fill<<<1, 2>>>(out, stride); }
)");
    write("helper.cu", "__device__ int table[2] = {0, 3};\n__device__ int twice(int x) { return 2 * x; }\n");
    write("main.cpp", R"(#include <cuda_runtime.h>
void launch(int* out, int stride);
int main(int count, char**) {
  int *out, got = 0;
  cudaMalloc(&out, 8);
  launch(out, count);
  cudaMemcpy(&got, out, 4, cudaMemcpyDeviceToHost);
  return got == 0x06060606 ? 0 : 1;
}
)");
  }

  void check_program(const std::string& path) const {
    CHECK_STATUS(execute({path}), 0);
    const Ran overrun = execute({path, "overrun"});
    CHECK_STATUS(overrun, 66);
    CHECK(overrun.says("kernel.cu:4"));
  }
};

}  // namespace

TEST_CASE_FIXTURE(WithProject, "several sources on one command line") {
  CHECK_STATUS(run({"-rdc=true", "main.cpp", "kernel.cu", "helper.cu"}), 0);
}

TEST_CASE_FIXTURE(WithProject, "a Makefile that links with the host compiler") {
  write("Makefile",
        "program: main.o kernel.o helper.o\n\t$(CXX) $^ -L$(CUDA_PATH)/lib -lcudart -o $@\n"
        "main.o: main.cpp\n\t$(CXX) -I$(CUDA_PATH)/include -c $<\n"
        "%.o: %.cu\n\t$(CUDA_PATH)/bin/nvcc -O3 -arch=sm_80 -MMD -dc $< -o $@\n");
  CHECK_STATUS(execute({"make", "CUDA_PATH=" WARPCHECK_BUILD}), 0);
  CHECK(read_file(*this / "kernel.d").starts_with("kernel.o:"));
  check_program("./program");
}

TEST_CASE_FIXTURE(WithProject, "a CMake project with the CUDA language") {
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(user LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)
add_library(kernels STATIC kernel.cu helper.cu)
add_executable(program main.cpp)
set_target_properties(kernels program PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_link_libraries(program kernels CUDA::cudart)
)");
  CHECK_STATUS(execute({"cmake", "-S", ".", "-B", "build", "-DCMAKE_CUDA_COMPILER=" + kCompiler}), 0);
  CHECK_STATUS(execute({"cmake", "--build", "build"}), 0);
  check_program("build/program");
}

TEST_CASE_FIXTURE(Workspace, "what is unsupported is refused by name and line") {
  write("uses.h", "\n#include <thrust/sort.h>\n");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"#include \"uses.h\"\n", "uses.h:2: `thrust/sort.h`: warpcheck does not support Thrust"},
      {"\n#include <cublas_v2.h>\n", "a.cu:2: `cublas_v2.h`"},
      {"// cudaGraph_t\n__global__ void k(cudaTextureObject_t t) {}\n", "a.cu:2: `cudaTextureObject_t`"},
      {"cudaGraph_t graph;\n", "a.cu:1: `cudaGraph_t`: warpcheck does not support graphs"}};
  for (const auto& [source, message] : cases) {
    write("a.cu", source);
    const Ran ran = run({"a.cu"});
    CHECK_STATUS(ran, 67);
    CHECK(ran.says(message));
    CHECK(ran.report["verdict"] == "incomplete");
  }
}
