// The rewriter takes any text. The part after a NUL is the device's pass.
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

#include "sim/rewriter/rewriter.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(reinterpret_cast<const char*>(data), size);
  const std::size_t split = text.find('\0');
  warpcheck::rewriter::rewrite(split == std::string::npos
                                   ? text
                                   : warpcheck::rewriter::merge_passes(text.substr(0, split), text.substr(split + 1)));
  return 0;
}
