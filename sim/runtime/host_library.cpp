#include "sim/runtime/host_library.hpp"

#include <cxxabi.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>

#include "sim/runtime/lifetime.hpp"

namespace warpcheck::sim {

constinit const HostLibrary kHostLibrary{
    .move = &std::memmove,
    .fill = &std::memset,
    .compare = &std::memcmp,
    .find = &std::memchr,
    .malloc = &std::malloc,
    .new_object = &::operator new,
    .new_array = &::operator new[],
    .free = &std::free,
    .delete_object = &::operator delete,
    .delete_array = &::operator delete[],
    .new_aligned_object = &::operator new,
    .new_aligned_array = &::operator new[],
    .delete_aligned_object = &::operator delete,
    .delete_aligned_array = &::operator delete[],
    .acquire_guard =
        [](void* guard) { return __cxxabiv1::__cxa_guard_acquire(static_cast<__cxxabiv1::__guard*>(guard)); },
    .fail_assertion =
        [](const char* condition, const char* file, unsigned line, const char* function) {
          static_cast<void>(
              std::fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, condition));
          std::abort();
        },
    .exit_at_once = [](int status) { std::_Exit(final_status(status)); }};

}  // namespace warpcheck::sim
