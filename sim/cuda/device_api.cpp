// Errors, and facts about the device.
#include <warpcheck/detail/cuda_support.hpp>

#include <array>
#include <utility>

#include "models/models.hpp"
#include "sim/cuda/api.hpp"

namespace warpcheck::cuda {
namespace {

thread_local constinit cudaError_t last_error = cudaSuccess;

constexpr int kDeviceCount = 1;

cudaDeviceProp properties_of(const models::DeviceProfile& device) {
  cudaDeviceProp known{};
  device.product.copy(known.name, sizeof known.name - 1);
  device.name.copy(known.gcnArchName, sizeof known.gcnArchName - 1);
  known.totalGlobalMem = device.global_memory;
  known.sharedMemPerBlock = device.shared_per_block;
  known.sharedMemPerBlockOptin = device.shared_per_block_opt_in;
  known.sharedMemPerMultiprocessor = device.shared_per_multiprocessor;
  known.reservedSharedMemPerBlock = device.shared_reserved_per_block;
  known.totalConstMem = known.regsPerBlock = known.regsPerMultiprocessor = 65536;
  known.memPitch = INT32_MAX;
  known.textureAlignment = 512;
  known.warpSize = static_cast<int>(device.warp_size);
  known.maxThreadsPerBlock = known.maxThreadsDim[0] = known.maxThreadsDim[1] = models::kMaxThreadsPerBlock;
  known.maxThreadsDim[2] = models::kMaxBlockDepth;
  known.maxGridSize[0] = models::kMaxGridWidth;
  known.maxGridSize[1] = known.maxGridSize[2] = models::kMaxGridHeight;
  known.major = static_cast<int>(device.compute_capability / 10);
  known.minor = static_cast<int>(device.compute_capability % 10);
  known.multiProcessorCount = static_cast<int>(device.multiprocessors);
  known.maxThreadsPerMultiProcessor = static_cast<int>(device.threads_per_multiprocessor);
  known.maxBlocksPerMultiProcessor = static_cast<int>(device.blocks_per_multiprocessor);
  // Nominal figures, for programs that print them or divide by them.
  known.clockRate = known.memoryClockRate = 1'000'000;
  known.memoryBusWidth = 256;
  known.l2CacheSize = 4 << 20;
  known.asyncEngineCount = 2;
  known.deviceOverlap = known.canMapHostMemory = known.concurrentKernels = known.unifiedAddressing = 1;
  known.managedMemory = known.concurrentManagedAccess = known.cooperativeLaunch = 1;
  known.streamPrioritiesSupported = known.memoryPoolsSupported = 1;
  return known;
}

std::size_t& limit_of(cudaLimit limit) {
  static std::array<std::size_t, 3> limits{1024, std::size_t{1} << 20U, std::size_t{8} << 20U};
  return limits.at(limit);
}

cudaError_t check_device(int device) {
  return device >= 0 && device < kDeviceCount ? cudaSuccess : remember(cudaErrorInvalidDevice);
}

}  // namespace

cudaError_t remember(cudaError_t status) {
  if (status != cudaSuccess && status != cudaErrorNotReady) last_error = status;
  return status;
}

cudaError_t sticky_error(const sim::Simulator& simulator) {
  constexpr std::array kByTrap{cudaSuccess, cudaErrorIllegalAddress, cudaErrorAssert, cudaErrorLaunchTimeout,
                               cudaErrorLaunchFailure};
  return kByTrap.at(static_cast<std::size_t>(simulator.trap));
}

cudaError_t wait_for(sim::Simulator& simulator, const sim::Clock& operations) {
  simulator.streams().host_wait(operations);
  return sticky_error(simulator);
}

bool use_dialect(abi::dialect spoken) {
  sim::call_simulator()->prefer_model(models::kCxx);
  sim::simulator().dialect = spoken;
  return true;
}

}  // namespace warpcheck::cuda

using namespace warpcheck;
using namespace warpcheck::cuda;

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error; }

const char* cudaGetErrorName(cudaError_t error) {
#define NAME_CASE(name, value, text) \
  case name: return #name;
  switch (error) { WARPCHECK_CUDA_ERRORS(NAME_CASE) }
  return "unrecognized error code";
}

const char* cudaGetErrorString(cudaError_t error) {
#define TEXT_CASE(name, value, text) \
  case name: return text;
  switch (error) { WARPCHECK_CUDA_ERRORS(TEXT_CASE) }
  return "unrecognized error code";
}

cudaError_t cudaGetDeviceCount(int* count) { return answer(count, kDeviceCount); }
cudaError_t cudaGetDevice(int* device) { return answer(device, 0); }
cudaError_t cudaSetDevice(int device) { return check_device(device); }
cudaError_t cudaDriverGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaDeviceCanAccessPeer(int* can, int /*device*/, int /*peer*/) { return answer(can, 0); }

// These tune speed, and change no result.
cudaError_t cudaSetDeviceFlags(unsigned /*flags*/) { return cudaSuccess; }
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*config*/) { return cudaSuccess; }
cudaError_t cudaFuncSetCacheConfig(const void* /*kernel*/, cudaFuncCache /*config*/) { return cudaSuccess; }
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = -1;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  const cudaError_t status = check_device(device);
  return status != cudaSuccess ? status : answer(properties, properties_of(*sim::simulator().settings().device));
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  if (const cudaError_t status = check_device(device); status != cudaSuccess) return status;
  const cudaDeviceProp known = properties_of(*sim::simulator().settings().device);
#define ATTRIBUTE_CASE(name, number, field) \
  case name: return answer(value, known.field);
  switch (attribute) { WARPCHECK_CUDA_ATTRIBUTES(ATTRIBUTE_CASE) }
  return remember(cudaErrorInvalidValue);
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return api_call([&](sim::Simulator&) { return answer(&limit_of(limit), value); });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return api_call([&](sim::Simulator&) { return answer(value, limit_of(limit)); });
}

cudaError_t cudaDeviceSynchronize() {
  return api_call([](sim::Simulator& simulator) { return wait_for(simulator, simulator.streams().capture_all()); });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

cudaError_t cudaDeviceReset() {
  const sim::CallStack where = sim::capture_stack(WARPCHECK_CALLER);
  return api_call([&](sim::Simulator& simulator) {
    wait_for(simulator, simulator.streams().capture_all());
    for (const sim::Allocation* each : sim::allocations().live()) {
      if (each->name == nullptr)
        sim::issue_free(simulator, sim::Streams::kDefault, "cudaDeviceReset", where, sim::address_of(each->offset));
    }
    simulator.trap = sim::Trap::none;
    return wait_for(simulator, simulator.streams().capture_all());
  });
}
