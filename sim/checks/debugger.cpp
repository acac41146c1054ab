#include "sim/checks/debugger.hpp"

#include <set>

#include "sim/engine/running.hpp"
#include "sim/report/terminal.hpp"

int warpcheck_in_trial = 0;

// The empty statement keeps the call from being optimized away.
[[gnu::noinline]] void warpcheck_stop_at_fault() { asm volatile(""); }

namespace warpcheck::sim {

void stop_in_debugger(std::uint64_t key, const std::string& text) {
  const OutsideKernel printing;
  static auto& met = *new std::set<std::uint64_t>;
  if (!met.insert(key).second) return;
  print_report(text);
  warpcheck_stop_at_fault();
}

}  // namespace warpcheck::sim
