#include "sim/platform/call_stack.hpp"

#include <backtrace.h>
#include <cxxabi.h>
#include <dlfcn.h>
#include <unwind.h>
#include <xxhash.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <mutex>
#include <regex>
#include <string_view>

#include "sim/platform/files.hpp"
#include "sim/platform/images.hpp"

namespace warpcheck::sim {
namespace {

// DWARF numbers of the registers that survive a call.
#if defined(__x86_64__)
constexpr std::array kSavedRegisters{3, 6, 12, 13, 14, 15};
#elif defined(__aarch64__)
constexpr std::array kSavedRegisters{19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 72, 73, 74, 75, 76, 77, 78, 79};
#endif

template <class Visit>
void walk_frames(Visit visit) {
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* opaque) {
        return (*static_cast<Visit*>(opaque))(frame) ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &visit);
}

struct RecentStack {
  const void* frame = nullptr;
  CallStack stack{};
  /// Where a call on x86-64 leaves each return address. Elsewhere they are not found there, and nothing is reused.
  std::array<const Pc*, std::tuple_size_v<CallStack>> slots{};

  [[nodiscard]] bool is_still_there(const void* from, Pc innermost) const {
    const auto is_in_place = [](Pc pc, const Pc* slot) { return pc == 0 || (slot != nullptr && *slot == pc); };
    return from == frame && innermost == stack.front() && std::ranges::equal(stack, slots, is_in_place);
  }
};

bool is_user_file(std::string_view path) {
  const auto contains = [&](std::string_view part) { return path.contains(part); };
  return !contains("/include/warpcheck/") && !contains("/include/c++/") && !path.starts_with("/usr/include/") &&
         !path.starts_with("/usr/lib/");
}

/// The simulator and the system's libraries may come with line tables too.
bool is_user_image(std::string_view path) {
  // A compiler outside /usr keeps its libraries with it.
  constexpr std::array kCompilerLibraries{"/libstdc++.so", "/libgcc_s.so", "/libgomp.so", "/libatomic.so"};
  if (std::ranges::any_of(kCompilerLibraries, [&](const char* name) { return path.contains(name); })) return false;
  Dl_info own{};
  dladdr(reinterpret_cast<void*>(&is_user_image), &own);
  return path != own.dli_fname && std::ranges::none_of(std::array{"/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/"},
                                                       [&](const char* folder) { return path.starts_with(folder); });
}

bool is_in_user_image(Pc pc) {
  Dl_info image{};
  return dladdr(reinterpret_cast<void*>(pc), &image) != 0 && is_user_image(image.dli_fname);
}

/// The line that copies a struct is the one that asks for the copy, not the one that defines the struct.
bool copies_a_struct(const source_line& frame) {
  static const std::regex copier(R"((^|::)operator=|(\w+)(<.*>)?::\2\(.*&\)$)");
  static const std::regex name(R"(\w+)");
  return std::regex_search(frame.function, copier) ||
         (std::regex_match(frame.function, name) &&
          std::regex_search(line_of(frame.file, frame.line), std::regex(R"((struct|class|union|\})\s+(\S+\)\s+)?)" +
                                                                        frame.function + R"(\b\s*($|[{:;]))")));
}

}  // namespace

#ifndef __APPLE__
// libbacktrace reads the line tables of every image that it is shown, and those of the C library take 60 ms.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the linker sets the name
extern "C" int __wrap_dl_iterate_phdr(int (*visit)(dl_phdr_info*, std::size_t, void*), void* opaque) {
  return for_each_image(
      [&](dl_phdr_info& image) { return is_user_image(image.dlpi_name) ? visit(&image, sizeof image, opaque) : 0; });
}
#endif

std::string demangled(const char* symbol) {
  if (symbol == nullptr) return {};
  const bool is_mangled = std::string_view(symbol).starts_with("_Z");
  const std::unique_ptr<char, decltype(&std::free)> readable(
      is_mangled ? ::abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr) : nullptr, &std::free);
  return readable ? readable.get() : symbol;
}

CallStack capture_stack(Pc innermost) {
  // Unwinding takes as long as a small launch, and loops launch from one place.
  static thread_local constinit RecentStack recent;
  const void* here = __builtin_frame_address(0);
  if (recent.is_still_there(here, innermost)) return recent.stack;
  recent = {.frame = here, .stack = {innermost}};
  CallStack& stack = recent.stack;
  std::size_t depth = 0;

  walk_frames([&](_Unwind_Context* frame) {
    int was_interrupted = 0;
    Pc pc = _Unwind_GetIPInfo(frame, &was_interrupted);
    pc += static_cast<Pc>(was_interrupted);
    if (depth == 0 && pc != innermost) return true;
    recent.slots.at(depth) = reinterpret_cast<const Pc*>(_Unwind_GetCFA(frame)) - 1;
    stack.at(depth++) = pc;

    return depth < stack.size();
  });
  return stack;
}

Pc interrupted_at(const void* signal_context) {
  const auto& machine = static_cast<const ucontext_t*>(signal_context)->uc_mcontext;
  // One past, so that it reads like a return address.
#if defined(__APPLE__) && defined(__x86_64__)
  return machine->__ss.__rip + 1;
#elif defined(__APPLE__)
  return machine->__ss.__pc + 1;
#elif defined(__x86_64__)
  return static_cast<Pc>(machine.gregs[REG_RIP]) + 1;
#else
  return machine.pc + 1;
#endif
}

std::vector<source_line> user_lines(const CallStack& stack) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  constexpr auto kIgnoreError = [](void*, const char*, int) {};
  static backtrace_state* const symbols = backtrace_create_state(nullptr, 0, kIgnoreError, nullptr);

  std::vector<source_line> lines;
  for (const Pc pc : stack) {
    if (!is_in_user_image(pc)) continue;
    backtrace_pcinfo(
        symbols, pc - 1,
        [](void* opaque, std::uintptr_t, const char* file, int line, const char* function) {
          if (file == nullptr) return 0;
          // A toolkit's include directory holds links to our headers.
          std::error_code ignored;
          const std::string path = std::filesystem::path(file).lexically_normal();
          if (is_user_file(path) && is_user_file(std::filesystem::canonical(path, ignored).string())) {
            static_cast<std::vector<source_line>*>(opaque)->push_back({path, line, demangled(function)});
          }
          return 0;
        },
        kIgnoreError, &lines);
    if (!lines.empty() && lines.back().function == "main") break;
  }
  while (lines.size() > 1 && copies_a_struct(lines.front())) lines.erase(lines.begin());
  for (source_line& line : lines) {
    line.function.resize(
        line.function.starts_with("operator()") ? 0 : std::min(line.function.size(), line.function.find('(', 1)));
  }
  return lines;
}

std::uint64_t digest_of_caller_state(Pc resume, std::uintptr_t stack_top) {
  std::uint64_t digest = resume;
  walk_frames([&](_Unwind_Context* frame) {
    if (_Unwind_GetIP(frame) != resume) return true;
    for (const int saved : kSavedRegisters) {
      const std::uintptr_t value = _Unwind_GetGR(frame, saved);
      digest = XXH3_64bits_withSeed(&value, sizeof value, digest);
    }
    const std::uintptr_t stack_pointer = _Unwind_GetCFA(frame);
    digest = XXH3_64bits_withSeed(reinterpret_cast<void*>(stack_pointer), stack_top - stack_pointer, digest);
    return false;
  });
  return digest;
}

}  // namespace warpcheck::sim
