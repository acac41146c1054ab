// Where a kernel's arithmetic on the host is not that of a GPU.
#include <cmath>

#include "sim/checks/block_checks.hpp"
#include "sim/runtime/kernel_calls.hpp"

namespace warpcheck::abi {

double approximate(double value, double relative, double absolute) noexcept {
  sim::Journal* journal = warpcheck_running.observer == nullptr ? nullptr : sim::running_checks().task().journal();
  if (journal == nullptr || !std::isfinite(value)) return value;
  const int direction = journal->rounding_direction();
  return direction == 0 ? value : value + direction * (std::abs(value) * relative + absolute);
}

}  // namespace warpcheck::abi

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the compiler and the linker set the names
extern "C" {

WARPCHECK_API void __ubsan_handle_shift_out_of_bounds(void* /*place*/, void* /*value*/, void* /*shift*/) {
  warpcheck::sim::give_notice(WARPCHECK_CALLER,
                              "a shift by the whole width or more, which a GPU clamps and this CPU wraps");
}
WARPCHECK_API void __ubsan_handle_float_cast_overflow(void* /*place*/, void* /*value*/) {
  warpcheck::sim::give_notice(WARPCHECK_CALLER,
                              "a float does not fit its integer type, which a GPU saturates and this CPU may not");
}

// sim/cmake/instrumentation.cmake has the same list. CUDA documents errors of at most 10 units in the last place.
#define INEXACT(name, parameters, ...)                                                          \
  WARPCHECK_API double __wrap_##name parameters(double) {                                       \
    return warpcheck::abi::approximate(::name(__VA_ARGS__), 0x1p-49, 0);                        \
  }                                                                                             \
  WARPCHECK_API float __wrap_##name##f parameters(float) {                                      \
    return static_cast<float>(warpcheck::abi::approximate(::name##f(__VA_ARGS__), 0x1p-20, 0)); \
  }
#define ONE(Real) (Real x)
#define TWO(Real) (Real x, Real y)
#ifndef __APPLE__
INEXACT(acos, ONE, x)
INEXACT(acosh, ONE, x)
INEXACT(asin, ONE, x)
INEXACT(asinh, ONE, x)
INEXACT(atan, ONE, x)
INEXACT(atan2, TWO, x, y)
INEXACT(atanh, ONE, x)
INEXACT(cbrt, ONE, x)
INEXACT(cos, ONE, x)
INEXACT(cosh, ONE, x)
INEXACT(erf, ONE, x)
INEXACT(erfc, ONE, x)
INEXACT(exp, ONE, x)
INEXACT(exp10, ONE, x)
INEXACT(exp2, ONE, x)
INEXACT(expm1, ONE, x)
INEXACT(hypot, TWO, x, y)
INEXACT(lgamma, ONE, x)
INEXACT(log, ONE, x)
INEXACT(log10, ONE, x)
INEXACT(log1p, ONE, x)
INEXACT(log2, ONE, x)
INEXACT(pow, TWO, x, y)
INEXACT(sin, ONE, x)
INEXACT(sinh, ONE, x)
INEXACT(tan, ONE, x)
INEXACT(tanh, ONE, x)
INEXACT(tgamma, ONE, x)
#endif

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
