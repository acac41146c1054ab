#include "sim/platform/virtual_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <span>
#include <system_error>

#ifdef __APPLE__
#include <dlfcn.h>
#endif

#include "sim/platform/images.hpp"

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

ImageSection image_section_of(std::uintptr_t address) {
  Dl_info image{};
  return dladdr(reinterpret_cast<void*>(address), &image) != 0 ? ImageSection::constant : ImageSection::none;
}

#else

void prefer_huge_pages(void* begin, std::size_t size) {
  const std::span<std::byte> pages = whole_pages(begin, size);
  madvise(pages.data(), pages.size(), MADV_HUGEPAGE);
}

void map_pages(void* begin, std::size_t size) {
  const std::span<std::byte> pages = whole_pages(begin, size);
  madvise(pages.data(), pages.size(), MADV_POPULATE_WRITE);
}

ImageSection image_section_of(std::uintptr_t address) {
  ImageSection section = ImageSection::none;
  for_each_image([&](const dl_phdr_info& image) {
    for (const auto& header : std::span(image.dlpi_phdr, image.dlpi_phnum)) {
      const bool is_tls = header.p_type == PT_TLS;
      const std::uintptr_t begin =
          is_tls ? reinterpret_cast<std::uintptr_t>(image.dlpi_tls_data) : image.dlpi_addr + header.p_vaddr;
      if (begin == 0 || address - begin >= header.p_memsz) continue;
      if (is_tls) {
        section = ImageSection::thread_local_storage;
      } else if (header.p_type == PT_GNU_RELRO) {
        section = ImageSection::constant;
      } else if (header.p_type == PT_LOAD && section == ImageSection::none) {
        section = (header.p_flags & PF_W) != 0 ? ImageSection::writable : ImageSection::constant;
      }
    }
    return section == ImageSection::none ? 0 : 1;
  });
  return section;
}

#endif

}  // namespace warpcheck::sim
