#include "sim/platform/image_section.hpp"

#include <dlfcn.h>

#include <span>

#include "sim/platform/images.hpp"

namespace warpcheck::sim {

#ifdef __APPLE__

ImageSection image_section_of(std::uintptr_t address) {
  Dl_info image{};
  return dladdr(reinterpret_cast<void*>(address), &image) != 0 ? ImageSection::constant : ImageSection::none;
}

#else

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
