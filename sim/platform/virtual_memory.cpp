#include "sim/platform/virtual_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <span>
#include <system_error>

namespace warpcheck::sim {
namespace {

constexpr int kLazyMapping = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

std::span<std::byte> whole_pages(void* begin, std::size_t size) {
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(begin) % page;
  if (size < lead + page) return {};
  return {static_cast<std::byte*>(begin) + lead, (size - lead) / page * page};
}

}  // namespace

std::byte* reserve_pages(std::size_t size, std::uintptr_t fixed_address) {
  void* wanted = reinterpret_cast<void*>(fixed_address);
  void* mapped = mmap(wanted, size, PROT_READ | PROT_WRITE, kLazyMapping, -1, 0);
  if (mapped == MAP_FAILED || (wanted != nullptr && mapped != wanted)) {
    throw std::system_error(mapped == MAP_FAILED ? errno : EEXIST, std::generic_category(),
                            "cannot reserve address space (is `ulimit -v` set?)");
  }
#ifndef __APPLE__
  madvise(mapped, size, MADV_DONTDUMP);
  madvise(mapped, size, MADV_NOHUGEPAGE);
#endif
  return static_cast<std::byte*>(mapped);
}

bool is_mapped(std::uintptr_t address) {
  return msync(reinterpret_cast<void*>(address - address % static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE))), 1,
               MS_ASYNC) == 0;
}

void zero_pages(void* begin, std::size_t size) {
  const std::span<std::byte> pages = whole_pages(begin, size);
  if (pages.empty()) {
    std::memset(begin, 0, size);
    return;
  }
  const auto lead = static_cast<std::size_t>(pages.data() - static_cast<std::byte*>(begin));
  std::memset(begin, 0, lead);
  std::memset(pages.data() + pages.size(), 0, size - lead - pages.size());
#ifdef __APPLE__
  mmap(pages.data(), pages.size(), PROT_READ | PROT_WRITE, kLazyMapping | MAP_FIXED, -1, 0);
#else
  madvise(pages.data(), pages.size(), MADV_DONTNEED);
#endif
}

#ifdef __APPLE__

void prefer_huge_pages(void* /*begin*/, std::size_t /*size*/) {}
void map_pages(void* /*begin*/, std::size_t /*size*/) {}

#else

void prefer_huge_pages(void* begin, std::size_t size) {
  const std::span<std::byte> pages = whole_pages(begin, size);
  madvise(pages.data(), pages.size(), MADV_HUGEPAGE);
}

void map_pages(void* begin, std::size_t size) {
  const std::span<std::byte> pages = whole_pages(begin, size);
  madvise(pages.data(), pages.size(), MADV_POPULATE_WRITE);
}

#endif

}  // namespace warpcheck::sim
