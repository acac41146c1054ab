// Lets clang-tidy read a CUDA source. Everything becomes host and device code at once, as it is in the simulator.
#pragma once

#define WARPCHECK_CUDA_ARCH 900
#define WARPCHECK_REWRITTEN
#include <host_defines.h>

#undef __global__
#undef __device__
#undef __host__
#undef __shared__
#undef __constant__
#undef __managed__
#define __global__ __attribute__((global))
#define __device__
#define __host__
#define __shared__
#define __constant__
#define __managed__
#define __noinline__

// Clang has its own forms of these for the device.
#include <new>
#pragma clang force_cuda_host_device begin
#include <cuda_runtime.h>

extern "C" int cudaConfigureCall(dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = nullptr);
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared = 0, void* stream = nullptr);
