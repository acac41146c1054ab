// 16-bit floating point, for the simulator's atomics and the stand-in half and bfloat16 headers. Valid C++14.
#pragma once

#include <cstdint>

namespace warpcheck {
namespace detail {

/// IEEE-style encodings with one sign bit, `Fraction` fraction bits and the rest for the exponent.
template <int Fraction>
struct narrow_float {
  static constexpr int bias = (1 << (14 - Fraction)) - 1;
  static constexpr unsigned hidden_bit = 1U << Fraction;
  static constexpr unsigned infinity = 0x8000U - hidden_bit;
  static constexpr std::uint16_t nan = 0x7fff;

  static double decode(std::uint16_t bits) {
    const unsigned magnitude = bits & 0x7fffU;
    const int exponent = static_cast<int>(magnitude / hidden_bit);
    const unsigned fraction = magnitude % hidden_bit;
    double value = magnitude == infinity ? __builtin_inf() : __builtin_nan("");
    if (magnitude < infinity) {
      value = exponent == 0 ? __builtin_ldexp(fraction, 1 - bias - Fraction)
                            : __builtin_ldexp(hidden_bit + fraction, exponent - bias - Fraction);
    }
    return magnitude == bits ? value : -value;
  }

  /// Rounds to nearest, ties to even.
  static std::uint16_t encode(double value) {
    if (__builtin_isnan(value)) return nan;
    const unsigned sign = __builtin_signbit(value) ? 0x8000U : 0U;
    const double magnitude = __builtin_fabs(value);
    if (magnitude >= __builtin_ldexp(1, bias + 1)) return static_cast<std::uint16_t>(sign | infinity);
    const int exponent = magnitude < __builtin_ldexp(1, 1 - bias) ? 1 - bias : __builtin_ilogb(magnitude);
    // The hidden bit, and any carry from rounding, add themselves to the exponent.
    const auto significand = static_cast<unsigned>(__builtin_rint(__builtin_ldexp(magnitude, Fraction - exponent)));
    return static_cast<std::uint16_t>(sign | (static_cast<unsigned>(exponent + bias - 1) * hidden_bit + significand));
  }
};

using half_format = narrow_float<10>;
using bfloat16_format = narrow_float<7>;

}  // namespace detail
}  // namespace warpcheck
