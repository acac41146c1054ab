// The real library functions, for the hooks to pass host code's calls on to. The hooks cannot name these themselves:
// wherever the linker is given --wrap, that would lead back to the hooks.
#pragma once

#include <warpcheck/detail/abi.hpp>

#include <new>

namespace warpcheck::sim {

struct HostLibrary {
  void* (*move)(void*, const void*, std::size_t);
  void* (*fill)(void*, int, std::size_t);
  int (*compare)(const void*, const void*, std::size_t);
  const void* (*find)(const void*, int, std::size_t);
  void* (*malloc)(std::size_t);
  void* (*new_object)(std::size_t);
  void* (*new_array)(std::size_t);
  void (*free)(void*);
  void (*delete_object)(void*);
  void (*delete_array)(void*);
  void* (*new_aligned_object)(std::size_t, std::align_val_t);
  void* (*new_aligned_array)(std::size_t, std::align_val_t);
  void (*delete_aligned_object)(void*, std::align_val_t);
  void (*delete_aligned_array)(void*, std::align_val_t);
  int (*acquire_guard)(void*);
  void (*fail_assertion)(const char*, const char*, unsigned, const char*);
  /// Writes the report first, and puts the verdict's status in place of the program's.
  void (*exit_at_once)(int);
};

extern WARPCHECK_API const HostLibrary kHostLibrary;

}  // namespace warpcheck::sim
