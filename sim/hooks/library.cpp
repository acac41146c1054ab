// The linker's --wrap sends the program's calls of these library functions here. Host code gets the real ones.
#include <cstdarg>
#include <cstdio>

#include "sim/engine/running.hpp"
#include "sim/runtime/device_library.hpp"
#include "sim/runtime/host_library.hpp"

#define CALLER reinterpret_cast<std::uintptr_t>(__builtin_return_address(0))

namespace warpcheck::sim {

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker sets the names
extern "C" {

#define ALLOCATOR(name, real)                                                                           \
  void* __wrap_##name(std::size_t size) {                                                               \
    return warpcheck_running.thread != nullptr ? kernel_malloc(size, CALLER) : kHostLibrary.real(size); \
  }
// A size, where the caller passes one, is ignored.
#define DEALLOCATOR(name, real)                                                                      \
  void __wrap_##name(void* address) {                                                                \
    warpcheck_running.thread != nullptr ? kernel_free(address, CALLER) : kHostLibrary.real(address); \
  }
#define ALIGNED_FORMS(allocator, deallocator, what)                                                              \
  void* __wrap_##allocator##St11align_val_t(std::size_t size, std::align_val_t alignment) {                      \
    return warpcheck_running.thread != nullptr ? kernel_malloc(size, CALLER)                                     \
                                               : kHostLibrary.new_aligned_##what(size, alignment);               \
  }                                                                                                              \
  void __wrap_##deallocator##St11align_val_t(void* address, std::align_val_t alignment) {                        \
    warpcheck_running.thread != nullptr ? kernel_free(address, CALLER)                                           \
                                        : kHostLibrary.delete_aligned_##what(address, alignment);                \
  }                                                                                                              \
  void __wrap_##deallocator##mSt11align_val_t(void* address, std::size_t /*size*/, std::align_val_t alignment) { \
    warpcheck_running.thread != nullptr ? kernel_free(address, CALLER)                                           \
                                        : kHostLibrary.delete_aligned_##what(address, alignment);                \
  }
#define EXIT(name) \
  void __wrap_##name(int status) { kHostLibrary.exit_at_once(status); }

ALLOCATOR(malloc, malloc)
ALLOCATOR(_Znwm, new_object)
ALLOCATOR(_Znam, new_array)
DEALLOCATOR(free, free)
DEALLOCATOR(_ZdlPv, delete_object)
DEALLOCATOR(_ZdlPvm, delete_object)
DEALLOCATOR(_ZdaPv, delete_array)
DEALLOCATOR(_ZdaPvm, delete_array)
ALIGNED_FORMS(_Znwm, _ZdlPv, object)
ALIGNED_FORMS(_Znam, _ZdaPv, array)
EXIT(_exit)
EXIT(_Exit)
EXIT(quick_exit)

int __wrap_printf(const char* format, ...) {  // NOLINT(cert-dcl50-cpp): printf's signature
  std::va_list arguments;
  va_start(arguments, format);
  const int length =
      warpcheck_running.thread != nullptr ? kernel_printf(format, arguments) : std::vprintf(format, arguments);
  va_end(arguments);
  return length;
}

int __wrap___cxa_guard_acquire(void* guard) {
  if (warpcheck_running.thread != nullptr) abi::trap("a static variable that needs a constructor, which nvcc rejects");
  return kHostLibrary.acquire_guard(guard);
}

void __wrap___assert_fail(const char* condition, const char* file, unsigned line, const char* function) {
  if (warpcheck_running.thread != nullptr) kernel_assertion_failed(condition, CALLER);
  kHostLibrary.fail_assertion(condition, file, line, function);
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace warpcheck::sim
