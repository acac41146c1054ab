#include "sim/driver/unsupported.hpp"

#include <fmt/format.h>

#include <array>
#include <regex>
#include <sstream>

#include "sim/platform/process.hpp"

namespace warpcheck::driver {

void refuse_unsupported(const std::set<std::string>& files) {
  constexpr std::size_t kLongestLine = 1000;
  const std::array<std::pair<std::regex, const char*>, 9> features{{
      {std::regex(R"(include\s*[<"](thrust/[\w./]+))"), "Thrust"},
      {std::regex(R"(include\s*[<"]((?:hip)?cub/[\w./]+))"), "CUB"},
      {std::regex(
           R"(include\s*[<"]((?:cublas|cufft|curand|cusparse|cusolver|cudnn|nccl|nvrtc|npp|cutlass|mma\.h|rocblas|hipblas)[\w./]*))"),
       "vendor libraries"},
      {std::regex(
           R"(include\s*[<"](cuda/[\w./]+(?:pipeline|ptx|annotated_ptr)|cuda/pipeline|cooperative_groups/memcpy_async\.h))"),
       "asynchronous copies in kernels"},
      {std::regex(
           R"(\b((?:cuda|hip)(?:Texture|Surface|CreateTexture|CreateSurface|BindTexture|MallocArray|Array_t|ChannelFormat)\w*|(?:tex|surf)[123]D\w*|texture(?=\s*<)))"),
       "textures and surfaces"},
      {std::regex(R"(\b((?:cuda|hip)(?:Graph|StreamBeginCapture)\w*))"), "graphs"},
      {std::regex(R"(\b(cuInit|cuModule\w+|cuLaunchKernel|cuMemAlloc|cuCtx\w+|cuDeviceGet\w*)\b)"), "the driver API"},
      {std::regex(R"(\b(__cluster_dims__|this_cluster|cudaLaunchKernelEx)\b)"), "thread block clusters"},
      {std::regex(R"(\b(sycl::buffer|sycl::accessor|sycl::reduction)\b)"), "SYCL's buffers and reductions"},
  }};
  for (const std::string& file : files) {
    std::istringstream text(read_text(file));
    std::size_t number = 0;
    for (std::string line; std::getline(text, line);) {
      ++number;
      line.resize(std::min({line.size(), line.find("//"), kLongestLine}));
      for (const auto& [pattern, feature] : features) {
        if (std::smatch match; std::regex_search(line, match, pattern)) {
          throw Unsupported(
              fmt::format("{}:{}: `{}`: warpcheck does not support {}", file, number, match.str(1), feature));
        }
      }
    }
  }
}

}  // namespace warpcheck::driver
