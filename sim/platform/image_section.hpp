#pragma once

#include <cstdint>

namespace warpcheck::sim {

enum class ImageSection : std::uint8_t { none, constant, writable, thread_local_storage };
/// Which part of the program's loaded files holds this address, if any.
ImageSection image_section_of(std::uintptr_t address);

}  // namespace warpcheck::sim
