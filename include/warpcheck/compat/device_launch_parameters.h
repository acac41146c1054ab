#pragma once

#include <warpcheck/detail/abi.hpp>

#include "vector_types.h"

namespace warpcheck {
namespace cuda {

// A `dim3` has a constructor, which would keep the compiler from treating these variables as constant.
struct built_in_size {
  unsigned x, y, z;
  operator dim3() const { return {x, y, z}; }
  operator uint3() const { return {x, y, z}; }
};

}  // namespace cuda
}  // namespace warpcheck

#define WARPCHECK_QUOTE(text) #text
#define WARPCHECK_LINK_NAME(prefix, name) __asm__(WARPCHECK_QUOTE(prefix) name)
extern WARPCHECK_THREAD_BUILT_IN uint3 threadIdx WARPCHECK_LINK_NAME(__USER_LABEL_PREFIX__, "warpcheck_thread_index");
extern WARPCHECK_BUILT_IN uint3 blockIdx WARPCHECK_LINK_NAME(__USER_LABEL_PREFIX__, "warpcheck_block_index");
extern WARPCHECK_BUILT_IN warpcheck::cuda::built_in_size blockDim WARPCHECK_LINK_NAME(__USER_LABEL_PREFIX__,
                                                                                      "warpcheck_block_shape");
extern WARPCHECK_BUILT_IN warpcheck::cuda::built_in_size gridDim WARPCHECK_LINK_NAME(__USER_LABEL_PREFIX__,
                                                                                     "warpcheck_grid_shape");
#ifdef __HIPCC__
extern WARPCHECK_BUILT_IN int warpSize WARPCHECK_LINK_NAME(__USER_LABEL_PREFIX__, "warpcheck_warp_size");
#else
static const int warpSize = 32;
#endif
#undef WARPCHECK_LINK_NAME
#undef WARPCHECK_QUOTE
