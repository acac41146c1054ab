// The executable and the libraries that the process has loaded.
#pragma once

#ifndef __APPLE__

#include <link.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the linker sets the name
extern "C" decltype(dl_iterate_phdr) __real_dl_iterate_phdr;

namespace warpcheck::sim {

/// Returns the first result of `visit` that is not 0, if any.
template <class Visit>
int for_each_image(Visit visit) {
  return __real_dl_iterate_phdr(
      [](dl_phdr_info* image, std::size_t, void* opaque) { return (*static_cast<Visit*>(opaque))(*image); }, &visit);
}

}  // namespace warpcheck::sim

#endif
