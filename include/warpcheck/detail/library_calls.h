// GCC includes this ahead of checked code. It expands these built-ins in place, after its hooks have gone in, and the
// standard algorithms use them. Under another name they stay calls, to our hooks. Valid C.
#pragma once
#pragma GCC system_header

// NOLINTBEGIN: the compiler sets the names
#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
__attribute__((nothrow)) void* warpcheck_memcpy(void*, const void*, __SIZE_TYPE__) __asm__("__wrap_memcpy");
__attribute__((nothrow)) void* warpcheck_memmove(void*, const void*, __SIZE_TYPE__) __asm__("__wrap_memmove");
__attribute__((nothrow)) void* warpcheck_memset(void*, int, __SIZE_TYPE__) __asm__("__wrap_memset");
__attribute__((nothrow)) int warpcheck_memcmp(const void*, const void*, __SIZE_TYPE__) __asm__("__wrap_memcmp");
__attribute__((nothrow)) void* warpcheck_memchr(const void*, int, __SIZE_TYPE__) __asm__("__wrap_memchr");
#pragma GCC visibility pop
#ifdef __cplusplus
}
#define WARPCHECK_CALL(name, ...) \
  (__builtin_is_constant_evaluated() ? __builtin_##name(__VA_ARGS__) : warpcheck_##name(__VA_ARGS__))
#else
#define WARPCHECK_CALL(name, ...) warpcheck_##name(__VA_ARGS__)
#endif

#define __builtin_memcpy(...) warpcheck_memcpy(__VA_ARGS__)
#define __builtin_memmove(...) warpcheck_memmove(__VA_ARGS__)
#define __builtin_memset(...) warpcheck_memset(__VA_ARGS__)
// Constant expressions may use these two.
#define __builtin_memcmp(...) WARPCHECK_CALL(memcmp, __VA_ARGS__)
#define __builtin_memchr(...) WARPCHECK_CALL(memchr, __VA_ARGS__)
// NOLINTEND
