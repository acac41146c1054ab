#pragma once

#include <warpcheck/detail/cuda_narrow.hpp>

using __nv_bfloat16 = warpcheck::cuda::narrow<warpcheck::detail::bfloat16_format>;
using __nv_bfloat162 = warpcheck::cuda::narrow2<warpcheck::detail::bfloat16_format>;
using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

WARPCHECK_NARROW_FUNCTIONS(__nv_bfloat16, __nv_bfloat162, bfloat16)
