#pragma once

#include <warpcheck/detail/cuda_narrow.hpp>

using __half = warpcheck::cuda::narrow<warpcheck::detail::half_format>;
using __half2 = warpcheck::cuda::narrow2<warpcheck::detail::half_format>;
using half = __half;
using half2 = __half2;

WARPCHECK_NARROW_FUNCTIONS(__half, __half2, half)
