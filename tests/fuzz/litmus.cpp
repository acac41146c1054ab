// A litmus test is refused with a message, or decided.
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

#include "models/models.hpp"
#include "sim/driver/unsupported.hpp"
#include "sim/litmus/decide.hpp"
#include "sim/options/options.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  const auto test = warpcheck::litmus::parse({reinterpret_cast<const char*>(data), size}, "fuzzed");
  warpcheck::litmus::decide(test, warpcheck::models::kPtx, 64);
  return 0;
} catch (const warpcheck::UsageError&) {
  return 0;
} catch (const warpcheck::driver::Unsupported&) {
  return 0;
}
