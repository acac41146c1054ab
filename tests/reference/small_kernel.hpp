#pragma once

#include <algorithm>
#include <warpcheck/warpcheck.hpp>

#include "small_program.hpp"

namespace test {

/// For a grid of 2 blocks of 2 threads. Returns what the thread read, four bits for each op.
inline std::uint64_t perform(const SmallProgram& program, warpcheck::thread t, int* cells) {
  using namespace warpcheck;
  std::uint64_t read = 0;
  for (unsigned index = 0; index < program.size; ++index) {
    if (!program.runs(index, static_cast<unsigned>(t.global_x()))) continue;
    const Op& op = program.ops[index];
    int& cell = cells[op.location];
    int found = 0;
    switch (op.act) {
      case Act::plain_load: found = cell; break;
      case Act::plain_store: cell = op.value; break;
      case Act::load: found = atomic_load(cell, op.order, op.reach); break;
      case Act::store: atomic_store(cell, op.value, op.order, op.reach); break;
      case Act::exchange: found = atomic_exchange(cell, op.value, op.order, op.reach); break;
      case Act::swap_if_zero: found = atomic_cas(cell, 0, op.value, op.order, op.reach); break;
      case Act::wait:
        while (atomic_load(cell, op.order, op.reach) == 0) {
        }
        break;
      case Act::fence: atomic_fence(op.order, op.reach); break;
      case Act::barrier: t.sync_block(); break;
    }
    read |= static_cast<std::uint64_t>(found) << 4 * index;
  }
  return read;
}

inline bool check_finds_race(const SmallProgram& program, const std::string& model) {
  const warpcheck::device gpu({.model = model});
  const auto cells = gpu.zeros<int>(SmallProgram::kLocations);
  const auto results = gpu.zeros<std::uint64_t>(4);
  const warpcheck::report found =
      gpu.launch(2, 2, [=, cells = cells.data(), results = results.data()](warpcheck::thread t) {
        results[t.global_x()] = perform(program, t, cells);
      });
  return std::ranges::any_of(found.findings(), [](const warpcheck::finding& each) {
    return each.kind <= warpcheck::finding_kind::scope_race;
  });
}

}  // namespace test
