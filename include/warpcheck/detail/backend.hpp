// Picks the back end. Each defines the same macros, and the same functions in `warpcheck::detail`.
#pragma once

#include <warpcheck/detail/target.hpp>

#ifdef WARPCHECK_ON_GPU
#include <warpcheck/gpu/backend.hpp>
#else
#include <warpcheck/detail/sim_backend.hpp>
#endif
