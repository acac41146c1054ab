// Picks the back end. Each defines the same macros, and the same functions in `warpcheck::detail`.
#pragma once

#include <warpcheck/detail/sim_backend.hpp>
