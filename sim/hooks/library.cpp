// The linker's --wrap sends the program's calls of these library functions here. Host code gets the real ones.
#include <cstdarg>
#include <cstdio>

#include "sim/engine/running.hpp"
#include "sim/runtime/device_library.hpp"
#include "sim/runtime/lifetime.hpp"

#define CALLER reinterpret_cast<std::uintptr_t>(__builtin_return_address(0))

namespace warpcheck::sim {

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker sets the names
extern "C" {

#define ALLOCATOR(name)                                                                             \
  void* __real_##name(std::size_t);                                                                 \
  void* __wrap_##name(std::size_t size) {                                                           \
    return warpcheck_running.thread != nullptr ? kernel_malloc(size, CALLER) : __real_##name(size); \
  }
// A size, where the caller passes one, is ignored.
#define DEALLOCATOR(name, real)                                                                  \
  void __real_##real(void*);                                                                     \
  void __wrap_##name(void* address) {                                                            \
    warpcheck_running.thread != nullptr ? kernel_free(address, CALLER) : __real_##real(address); \
  }
#define EXIT(name) \
  [[noreturn]] void __wrap_##name(int status) { __real__exit(final_status(status)); }

[[noreturn]] void __real__exit(int);
[[noreturn]] void __real___assert_fail(const char*, const char*, unsigned, const char*);

ALLOCATOR(malloc)
ALLOCATOR(_Znwm)
ALLOCATOR(_Znam)
DEALLOCATOR(free, free)
DEALLOCATOR(_ZdlPv, _ZdlPv)
DEALLOCATOR(_ZdlPvm, _ZdlPv)
DEALLOCATOR(_ZdaPv, _ZdaPv)
DEALLOCATOR(_ZdaPvm, _ZdaPv)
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

int __real___cxa_guard_acquire(void*);
int __wrap___cxa_guard_acquire(void* guard) {
  if (warpcheck_running.thread != nullptr) abi::trap("a static variable that needs a constructor, which nvcc rejects");
  return __real___cxa_guard_acquire(guard);
}

[[noreturn]] void __wrap___assert_fail(const char* condition, const char* file, unsigned line, const char* function) {
  if (warpcheck_running.thread != nullptr) kernel_assertion_failed(condition, CALLER);
  __real___assert_fail(condition, file, line, function);
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace warpcheck::sim
