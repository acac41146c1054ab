#include "sim/runtime/device_library.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <cstdio>
#include <cstdlib>

#include "sim/checks/block_checks.hpp"
#include "sim/engine/worker.hpp"
#include "sim/runtime/kernel_calls.hpp"

namespace warpcheck::sim {
namespace {

struct Output {
  std::mutex mutex;
  std::string text;

  void flush() {
    static_cast<void>(std::fwrite(text.data(), 1, text.size(), stdout));
    text.clear();
  }
};

Output& output() {
  static auto* const held = new Output;
  return *held;
}

}  // namespace

int kernel_printf(const char* format, std::va_list arguments) noexcept {
  constexpr std::size_t kMostHeld = std::size_t{1} << 20U;
  let_access_land(*current_thread());
  char* printed = nullptr;
  const int length = vasprintf(&printed, format, arguments);
  if (length < 0) return length;
  const std::unique_ptr<char, decltype(&std::free)> owner(printed, &std::free);
  if (warpcheck_running.tracer != nullptr) {
    warpcheck_running.tracer->print(printed);
    return length;
  }
  if (Trial* trial = running_checks().task().trial()) {
    trial->printed += XXH3_64bits(printed, static_cast<std::size_t>(length));
    return length;
  }
  const OutsideKernel buffering;
  const std::scoped_lock lock(output().mutex);
  output().text.append(printed, static_cast<std::size_t>(length));
  if (output().text.size() > kMostHeld) output().flush();
  return length;
}

void flush_kernel_output() {
  const std::scoped_lock lock(output().mutex);
  output().flush();
}

void replace_kernel_output(const std::string& text) {
  const std::scoped_lock lock(output().mutex);
  output().text = text;
}

void* kernel_malloc(std::size_t size, std::uintptr_t pc) noexcept {
  calling_thread(pc, "the device heap");
  const Allocation* made = allocations().allocate(size, MemoryKind::device_heap, capture_stack(pc));
  if (made == nullptr) return nullptr;
  if (Trial* trial = running_checks().task().trial()) trial->allocated.push_back(made);
  return address_of(made->offset);
}

void kernel_free(void* address, std::uintptr_t pc) noexcept {
  if (address == nullptr) return;
  calling_thread(pc, "the device heap");
  running_checks().free_from_heap(address, pc);
}

void kernel_assertion_failed(const char* condition, std::uintptr_t pc) noexcept {
  stop_kernel(pc, Trap::assertion, fmt::format("the failed assertion `{}`", condition));
}

}  // namespace warpcheck::sim
