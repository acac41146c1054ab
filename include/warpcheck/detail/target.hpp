// Who compiles this file: a GPU's own compiler, or the host's for the simulator. Valid C++14.
#pragma once

#if (defined(__CUDACC__) || defined(__HIPCC__)) && !defined(WARPCHECK_REWRITTEN)
#define WARPCHECK_ON_GPU
#if defined(__HIPCC__) || defined(__HIP_PLATFORM_NVIDIA__)
#define WARPCHECK_ON_HIP
#include <hip/hip_runtime.h>
#endif
#define WARPCHECK_ANYWHERE __host__ __device__
#else
#define WARPCHECK_ANYWHERE
#endif

// The simulator names a line by the return address of its caller, so wrappers must vanish into the user's code.
#define WARPCHECK_INLINE WARPCHECK_ANYWHERE __attribute__((always_inline)) inline
