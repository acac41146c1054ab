// Stands in for NVIDIA's header of this name. CUDA sources get it without asking, as they do from nvcc.
#pragma once

#define __CUDA_RUNTIME_H__

#include "cuda_runtime_api.h"

#ifdef __cplusplus

#include <warpcheck/detail/cuda_support.hpp>

#ifdef WARPCHECK_REWRITTEN
#include "device_atomic_functions.h"
#include "device_functions.h"
#include "device_launch_parameters.h"
#include "math_functions.h"
#include "warp_functions.h"
#endif

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
static const bool warpcheck_per_thread_streams = warpcheck::cuda::use_per_thread_default_stream();
#endif

#define WARPCHECK_TYPED_ALLOCATION(name)                                                                          \
  template <class T, class... Rest>                                                                               \
  WARPCHECK_INLINE std::enable_if_t<!std::is_same<T, void>::value, cudaError_t> name(T** address, Rest... rest) { \
    return ::name(static_cast<void**>(static_cast<void*>(address)), rest...);                                     \
  }

template <class T>
WARPCHECK_INLINE cudaError_t cudaMallocHost(T** address, size_t size, unsigned flags = 0) {
  return ::cudaHostAlloc(static_cast<void**>(static_cast<void*>(address)), size, flags);
}
template <class T>
WARPCHECK_INLINE cudaError_t cudaMallocAsync(T** address, size_t size, cudaStream_t stream) {
  return ::cudaMallocAsync(static_cast<void**>(static_cast<void*>(address)), size, stream);
}
WARPCHECK_TYPED_ALLOCATION(cudaMalloc)
WARPCHECK_TYPED_ALLOCATION(cudaMallocManaged)
WARPCHECK_TYPED_ALLOCATION(cudaHostAlloc)
WARPCHECK_TYPED_ALLOCATION(cudaMallocPitch)
WARPCHECK_TYPED_ALLOCATION(cudaHostGetDevicePointer)
#undef WARPCHECK_TYPED_ALLOCATION

inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}

// Hints about where managed memory should live change nothing here.
inline cudaError_t cudaMemPrefetchAsync(const void*, size_t, int, cudaStream_t stream = nullptr) {
  return warpcheck::cuda::issue_nothing(stream);
}
inline cudaError_t cudaMemPrefetchAsync(const void*, size_t, cudaMemLocation, unsigned, cudaStream_t stream = nullptr) {
  return warpcheck::cuda::issue_nothing(stream);
}
inline cudaError_t cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, int) { return cudaSuccess; }
inline cudaError_t cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, cudaMemLocation) { return cudaSuccess; }
inline cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void*, size_t = 0, unsigned = cudaMemAttachSingle) {
  return warpcheck::cuda::issue_nothing(stream);
}

#define WARPCHECK_SYMBOL(symbol) const_cast<const void*>(static_cast<const volatile void*>(&symbol))

template <class T>
WARPCHECK_INLINE cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t size, size_t offset = 0,
                                                cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return ::cudaMemcpyToSymbol(WARPCHECK_SYMBOL(symbol), from, size, offset, kind);
}
template <class T>
WARPCHECK_INLINE cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t size, size_t offset = 0,
                                                  cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return ::cudaMemcpyFromSymbol(to, WARPCHECK_SYMBOL(symbol), size, offset, kind);
}
template <class T>
WARPCHECK_INLINE cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t size, size_t offset = 0,
                                                     cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                     cudaStream_t stream = nullptr) {
  return ::cudaMemcpyToSymbolAsync(WARPCHECK_SYMBOL(symbol), from, size, offset, kind, stream);
}
template <class T>
WARPCHECK_INLINE cudaError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t size, size_t offset = 0,
                                                       cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                       cudaStream_t stream = nullptr) {
  return ::cudaMemcpyFromSymbolAsync(to, WARPCHECK_SYMBOL(symbol), size, offset, kind, stream);
}
template <class T>
cudaError_t cudaGetSymbolAddress(void** address, const T& symbol) {
  return ::cudaGetSymbolAddress(address, WARPCHECK_SYMBOL(symbol));
}
template <class T>
cudaError_t cudaGetSymbolSize(size_t* size, const T& symbol) {
  return ::cudaGetSymbolSize(size, WARPCHECK_SYMBOL(symbol));
}
#undef WARPCHECK_SYMBOL

#define WARPCHECK_TYPED_LAUNCH(name)                                                                        \
  template <class... Parameters>                                                                            \
  WARPCHECK_INLINE cudaError_t name(void (*kernel)(Parameters...), dim3 grid, dim3 block, void** arguments, \
                                    size_t shared = 0, cudaStream_t stream = nullptr) {                     \
    return ::name(warpcheck::cuda::registered(kernel), grid, block, arguments, shared, stream);             \
  }
WARPCHECK_TYPED_LAUNCH(cudaLaunchKernel)
WARPCHECK_TYPED_LAUNCH(cudaLaunchCooperativeKernel)
#undef WARPCHECK_TYPED_LAUNCH

template <class... Parameters>
cudaError_t cudaFuncSetAttribute(void (*kernel)(Parameters...), cudaFuncAttribute attribute, int value) {
  return ::cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), attribute, value);
}
template <class... Parameters>
cudaError_t cudaFuncSetCacheConfig(void (*kernel)(Parameters...), cudaFuncCache config) {
  return ::cudaFuncSetCacheConfig(reinterpret_cast<const void*>(kernel), config);
}
template <class... Parameters>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, void (*kernel)(Parameters...)) {
  return ::cudaFuncGetAttributes(attributes, reinterpret_cast<const void*>(kernel));
}
template <class... Parameters>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, void (*kernel)(Parameters...), int block_size,
                                                          size_t shared) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, reinterpret_cast<const void*>(kernel), block_size,
                                                         shared);
}

/// The largest block size that fills the device best, and the grid that then fills it.
template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size, Kernel kernel, size_t shared = 0,
                                               int block_size_limit = 0) {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  *grid_size = *block_size = 0;
  const bool is_limited = block_size_limit > 0 && block_size_limit < device.maxThreadsPerBlock;
  for (int size = is_limited ? block_size_limit : device.maxThreadsPerBlock; size > 0;
       size = (size - 1) / device.warpSize * device.warpSize) {
    int blocks = 0;
    const cudaError_t status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, size, shared);
    if (status != cudaSuccess) return status;
    if (blocks * device.multiProcessorCount * size <= *grid_size * *block_size) continue;
    *grid_size = blocks * device.multiProcessorCount;
    *block_size = size;
  }
  return cudaSuccess;
}

#endif
