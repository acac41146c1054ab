#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace warpcheck::models {

/// The facts about a GPU that change what a kernel may do.
struct DeviceProfile {
  std::string_view name;
  std::string_view product;
  unsigned compute_capability;  ///< 90 for sm_90, or as HIP reports it
  unsigned warp_size;
  bool lock_step;  ///< the lanes of a warp share one program counter
  unsigned multiprocessors;
  unsigned threads_per_multiprocessor;
  unsigned blocks_per_multiprocessor;
  std::size_t shared_per_multiprocessor;
  std::size_t shared_per_block;
  std::size_t shared_per_block_opt_in;
  std::size_t shared_reserved_per_block;
  std::size_t global_memory;

  [[nodiscard]] unsigned resident_blocks_per_multiprocessor(unsigned threads, std::size_t shared_bytes) const;
};

inline constexpr unsigned kMaxThreadsPerBlock = 1024;
inline constexpr unsigned kMaxBlockDepth = 64;
inline constexpr unsigned kMaxGridWidth = 0x7fffffff;
inline constexpr unsigned kMaxGridHeight = 65535;

/// The default comes first.
std::span<const DeviceProfile> device_profiles();

}  // namespace warpcheck::models
