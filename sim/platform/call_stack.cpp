#include "sim/platform/call_stack.hpp"

#include <backtrace.h>
#include <cxxabi.h>
#include <unwind.h>
#include <xxhash.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string_view>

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

bool is_user_file(std::string_view path) {
  const auto contains = [&](std::string_view part) { return path.find(part) != std::string_view::npos; };
  return !contains("/include/warpcheck/") && !contains("/include/c++/") && !path.starts_with("/usr/include/") &&
         !path.starts_with("/usr/lib/") && !path.starts_with(WARPCHECK_SIM_DIRECTORY);
}

std::string short_function_name(const char* symbol) {
  if (symbol == nullptr) return {};
  const std::unique_ptr<char, decltype(&std::free)> readable(::abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr),
                                                             &std::free);
  const std::string_view name = readable ? readable.get() : symbol;
  return name.starts_with("operator()") ? std::string() : std::string(name.substr(0, name.find('(', 1)));
}

}  // namespace

CallStack capture_stack(Pc innermost) {
  CallStack stack{innermost};
  std::size_t depth = 0;
  walk_frames([&](_Unwind_Context* frame) {
    int was_interrupted = 0;
    Pc pc = _Unwind_GetIPInfo(frame, &was_interrupted);
    pc += static_cast<Pc>(was_interrupted);
    if (depth > 0 || pc == innermost) stack.at(depth++) = pc;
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
    if (pc == 0) break;
    backtrace_pcinfo(
        symbols, pc - 1,
        [](void* opaque, std::uintptr_t, const char* file, int line, const char* function) {
          if (file == nullptr) return 0;
          const std::string path = std::filesystem::path(file).lexically_normal();
          if (is_user_file(path)) {
            static_cast<std::vector<source_line>*>(opaque)->push_back({path, line, short_function_name(function)});
          }
          return 0;
        },
        kIgnoreError, &lines);
    if (!lines.empty() && lines.back().function == "main") break;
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
