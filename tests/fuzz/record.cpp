// A record is refused with a message, or read. An input with no header gets a right one, to reach what lies behind it.
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

#include "sim/options/options.hpp"
#include "sim/record/record.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  const std::string text(reinterpret_cast<const char*>(data), size);
  warpcheck::record::digest_of_source(text);
  warpcheck::record::parse(text.starts_with('w') ? text : warpcheck::record::with_header(text), "fuzzed");
  return 0;
} catch (const warpcheck::UsageError&) {
  return 0;
}
