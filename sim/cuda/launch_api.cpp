// Launches.
#include <fmt/format.h>
#include <warpcheck/detail/cuda_support.hpp>

#include <map>

#include "sim/checks/describe.hpp"
#include "sim/cuda/api.hpp"
#include "sim/runtime/kernel.hpp"

namespace warpcheck::cuda {
namespace {

struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t shared;
  cudaStream_t stream;
  bool is_cooperative;
  sim::CallStack where;
};

/// A stack, because working out one launch's arguments may make another.
thread_local std::vector<Configuration> configurations;
thread_local constinit cudaError_t last_launch = cudaSuccess;

struct KernelFacts {
  kernel_caller caller = nullptr;
  std::size_t opted_in_shared = 0;
};

/// The null entry serves the kernels whose bodies do not know their own address.
std::map<const void*, KernelFacts>& kernels() {
  static auto* const table = new std::map<const void*, KernelFacts>;
  return *table;
}

std::size_t shared_limit(const models::DeviceProfile& device, const void* kernel) {
  return kernels()[kernel].opted_in_shared > 0 ? device.shared_per_block_opt_in : device.shared_per_block;
}

cudaError_t issue(sim::Simulator& simulator, sim::StreamId stream, const Configuration& wanted,
                  const abi::bound_kernel& body, const void* kernel) {
  const models::DeviceProfile& device = *simulator.settings().device;
  const std::size_t opted_in = kernels()[kernel].opted_in_shared;
  sim::LaunchRequest request{.kernel = body,
                             .grid = {wanted.grid.x, wanted.grid.y, wanted.grid.z},
                             .block = {wanted.block.x, wanted.block.y, wanted.block.z},
                             .dynamic_shared = wanted.shared,
                             .shared_limit = opted_in > 0 ? opted_in : device.shared_per_block,
                             .where = wanted.where,
                             .settings = simulator.settings()};
  std::string reason = sim::why_illegal(request);
  request.shared_limit = shared_limit(device, kernel);
  cudaError_t status = reason.empty() ? cudaSuccess : cudaErrorInvalidValue;
  if (reason.empty() && wanted.is_cooperative) {
    const auto threads = static_cast<unsigned>(sim::volume(request.block));
    const unsigned resident =
        device.multiprocessors * device.resident_blocks_per_multiprocessor(threads, wanted.shared);
    if (sim::volume(request.grid) > resident) {
      reason = fmt::format("its {} blocks must all be resident, and {} fit", sim::volume(request.grid), resident);
      status = cudaErrorCooperativeLaunchTooLarge;
    }
  }
  if (status != cudaSuccess) {
    simulator.reporter().add_gap(
        fmt::format("{}: illegal launch of {}, which was not run: {} ({})", sim::describe_line(request.where),
                    body.name != nullptr ? body.name : "a kernel", reason, cudaGetErrorName(status)));
    return status;
  }

  const sim::CallStack where = request.where;
  void* barrier = nullptr;
  if (wanted.is_cooperative) {
    barrier = request.grid_barrier =
        simulator.allocate(sizeof(unsigned), sim::MemoryKind::variable, where, "the grid barrier");
  }
  sim::issue_kernel(simulator, stream, std::move(request));
  if (barrier != nullptr) sim::issue_free(simulator, stream, "the end of the launch", where, barrier);
  return cudaSuccess;
}

cudaError_t launch_through(const void* kernel, const Configuration& wanted, void** arguments) {
  const kernel_caller caller = [&] {
    const auto held = sim::call_simulator();
    return kernels()[kernel].caller;
  }();
  if (caller == nullptr) {
    abi::unsupported("a launch through `void*` of a kernel whose parameters are not known");
    return remember(cudaErrorInvalidDeviceFunction);
  }
  configurations.push_back(wanted);
  caller(kernel, arguments);
  return last_launch;
}

}  // namespace

void configure(dim3 grid, dim3 block, std::size_t shared, cudaStream_t stream) {
  if (abi::in_kernel()) abi::unsupported("a launch from a kernel (dynamic parallelism)");
  configurations.push_back({grid, block, shared, stream, false, sim::capture_stack(WARPCHECK_CALLER)});
}

void launch_configured(const abi::bound_kernel& body, const void* kernel) {
  if (configurations.empty()) {
    sim::simulator().reporter().add_gap(fmt::format("{} is called without <<<...>>>, and was not run", body.name));
    last_launch = remember(cudaErrorMissingConfiguration);
  } else {
    const Configuration wanted = configurations.back();
    configurations.pop_back();
    last_launch = stream_call(wanted.stream, [&](sim::Simulator& simulator, sim::StreamId stream) {
      return issue(simulator, stream, wanted, body, kernel);
    });
    if (last_launch == cudaErrorInvalidResourceHandle) {
      sim::simulator().reporter().add_gap(
          fmt::format("{}: illegal launch of {}, which was not run: its stream does not exist",
                      sim::describe_line(wanted.where), body.name));
    }
  }
  if (last_launch != cudaSuccess) body.destroy(body.closure);
}

const void* register_kernel(const void* kernel, kernel_caller caller) {
  const auto held = sim::call_simulator();
  kernels()[kernel].caller = caller;
  return kernel;
}

}  // namespace warpcheck::cuda

using namespace warpcheck;
using namespace warpcheck::cuda;

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared,
                             cudaStream_t stream) {
  return launch_through(kernel, {grid, block, shared, stream, false, sim::capture_stack(WARPCHECK_CALLER)}, arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared,
                                        cudaStream_t stream) {
  return launch_through(kernel, {grid, block, shared, stream, true, sim::capture_stack(WARPCHECK_CALLER)}, arguments);
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return api_call([&](sim::Simulator& simulator) {
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
    const auto bytes = static_cast<std::size_t>(value);
    if (bytes > simulator.settings().device->shared_per_block_opt_in) return cudaErrorInvalidValue;
    kernels()[kernel].opted_in_shared = bytes;
    kernels()[nullptr].opted_in_shared = std::max(bytes, kernels()[nullptr].opted_in_shared);
    return cudaSuccess;
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return api_call([&](sim::Simulator& simulator) {
    const models::DeviceProfile& device = *simulator.settings().device;
    const auto version = static_cast<int>(device.compute_capability);
    return answer(attributes,
                  cudaFuncAttributes{.maxThreadsPerBlock = models::kMaxThreadsPerBlock,
                                     .numRegs = 32,
                                     .ptxVersion = version,
                                     .binaryVersion = version,
                                     .maxDynamicSharedSizeBytes = static_cast<int>(shared_limit(device, kernel))});
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* /*kernel*/, int block_size,
                                                          size_t shared) {
  if (block_size <= 0) return remember(cudaErrorInvalidValue);
  const models::DeviceProfile& device = *sim::simulator().settings().device;
  return answer(blocks, device.resident_blocks_per_multiprocessor(static_cast<unsigned>(block_size), shared));
}
