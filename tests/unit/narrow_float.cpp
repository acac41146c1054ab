#include <doctest/doctest.h>
#include <warpcheck/detail/narrow_float.hpp>

#include <cmath>

using warpcheck::detail::bfloat16_format;
using warpcheck::detail::half_format;

TEST_CASE_TEMPLATE("every 16-bit value survives a round trip, and midpoints go to the even neighbour", Format,
                   half_format, bfloat16_format) {
  for (std::uint16_t bits = 0; bits < Format::infinity; ++bits) {
    const double value = Format::decode(bits);
    REQUIRE(Format::encode(value) == bits);
    REQUIRE(Format::encode(-value) == bits + 0x8000);
    if (bits + 1U < Format::infinity)
      REQUIRE(Format::encode((value + Format::decode(bits + 1)) / 2) == bits + bits % 2);
  }
  CHECK(std::isnan(Format::decode(Format::encode(NAN))));
}

TEST_CASE("known encodings") {
  CHECK(half_format::encode(1) == 0x3c00);
  CHECK(half_format::encode(65504) == 0x7bff);
  CHECK(half_format::encode(65520) == 0x7c00);
  CHECK(half_format::decode(1) == std::ldexp(1, -24));
  CHECK(bfloat16_format::encode(-2) == 0xc000);
}
