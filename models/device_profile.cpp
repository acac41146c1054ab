#include "models/device_profile.hpp"

#include <algorithm>
#include <array>

namespace warpcheck::models {
namespace {

constexpr std::size_t kKiB = 1024;
constexpr std::size_t kGiB = kKiB * kKiB * kKiB;

constexpr std::array kProfiles{
    DeviceProfile{.name = "h100",
                  .product = "NVIDIA H100",
                  .compute_capability = 90,
                  .warp_size = 32,
                  .lock_step = false,
                  .multiprocessors = 132,
                  .threads_per_multiprocessor = 2048,
                  .blocks_per_multiprocessor = 32,
                  .shared_per_multiprocessor = 228 * kKiB,
                  .shared_per_block = 48 * kKiB,
                  .shared_per_block_opt_in = 227 * kKiB,
                  .shared_reserved_per_block = kKiB,
                  .global_memory = 80 * kGiB},
    DeviceProfile{.name = "laptop",
                  .product = "NVIDIA GeForce RTX 3050 Laptop GPU",
                  .compute_capability = 86,
                  .warp_size = 32,
                  .lock_step = false,
                  .multiprocessors = 16,
                  .threads_per_multiprocessor = 1536,
                  .blocks_per_multiprocessor = 16,
                  .shared_per_multiprocessor = 100 * kKiB,
                  .shared_per_block = 48 * kKiB,
                  .shared_per_block_opt_in = 99 * kKiB,
                  .shared_reserved_per_block = kKiB,
                  .global_memory = 4 * kGiB},
    DeviceProfile{.name = "pascal",
                  .product = "NVIDIA GeForce GTX 1080",
                  .compute_capability = 61,
                  .warp_size = 32,
                  .lock_step = true,
                  .multiprocessors = 20,
                  .threads_per_multiprocessor = 2048,
                  .blocks_per_multiprocessor = 32,
                  .shared_per_multiprocessor = 96 * kKiB,
                  .shared_per_block = 48 * kKiB,
                  .shared_per_block_opt_in = 48 * kKiB,
                  .shared_reserved_per_block = 0,
                  .global_memory = 8 * kGiB},
    DeviceProfile{.name = "gfx90a",
                  .product = "AMD Instinct MI210",
                  .compute_capability = 90,
                  .warp_size = 64,
                  .lock_step = true,
                  .multiprocessors = 104,
                  .threads_per_multiprocessor = 2048,
                  .blocks_per_multiprocessor = 32,
                  .shared_per_multiprocessor = 64 * kKiB,
                  .shared_per_block = 64 * kKiB,
                  .shared_per_block_opt_in = 64 * kKiB,
                  .shared_reserved_per_block = 0,
                  .global_memory = 64 * kGiB},
};

}  // namespace

unsigned DeviceProfile::resident_blocks_per_multiprocessor(unsigned threads, std::size_t shared_bytes) const {
  const unsigned warps = (threads + warp_size - 1) / warp_size;
  const unsigned by_threads = threads_per_multiprocessor / (warps * warp_size);
  const std::size_t by_memory =
      shared_per_multiprocessor / std::max<std::size_t>(1, shared_bytes + shared_reserved_per_block);
  const std::array<std::size_t, 3> limits{blocks_per_multiprocessor, by_threads, by_memory};
  return static_cast<unsigned>(std::ranges::min(limits));
}

std::span<const DeviceProfile> device_profiles() { return kProfiles; }

}  // namespace warpcheck::models
