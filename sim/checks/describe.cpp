#include "sim/checks/describe.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "sim/engine/launch.hpp"
#include "sim/memory/atomic_operation.hpp"
#include "sim/report/render.hpp"

namespace warpcheck::sim {
namespace {

std::string describe_position(abi::index3 position, abi::index3 shape) {
  if (shape.z > 1) return fmt::format("({}, {}, {})", position.x, position.y, position.z);
  return shape.y > 1 ? fmt::format("({}, {})", position.x, position.y) : fmt::to_string(position.x);
}

}  // namespace

std::string_view name_of(scope reach) {
  constexpr std::array kNames{"warp", "block", "device", "system"};
  return kNames.at(static_cast<std::size_t>(reach));
}

std::string describe_access(Access access) {
  constexpr std::array kOperations{
      "load", "store", "exchange", "compare-and-swap", "add", "sub", "min", "max", "inc", "dec", "and", "or", "xor"};
  constexpr std::array kOrders{"relaxed", "acquire", "release", "acq_rel", "seq_cst"};
  if (access.frees()) return "freed";
  const char* operation = kOperations.at(static_cast<std::size_t>(access.op()));
  if (access.strength() != Strength::atomic)
    return fmt::format("{} {}", access.is_plain() ? "plain" : "volatile", operation);
  const std::string what = access.size() == Access::kAggregate ? "fence" : fmt::format("atomic {}", operation);
  return fmt::format("{} ({}, {})", what, kOrders.at(static_cast<std::size_t>(access.order())),
                     name_of(access.reach()));
}

std::string describe_actor(const Task& task, Serial block, ThreadIndex thread) {
  if (task.kind != TaskKind::kernel) return task.name;
  const abi::index3 position =
      block_position(task.grid, task.end_serial - task.first_serial, block - task.first_serial);
  return fmt::format("block {}, thread {}", describe_position(position, task.grid),
                     describe_position(position_in(task.block, thread), task.block));
}

std::string describe_line(const CallStack& stack) { return format_line(describe_site(stack, {}, {})); }

std::string describe_memory(const Allocation& allocation, Offset offset) {
  std::string what;
  switch (allocation.kind) {
    case MemoryKind::shared: what = fmt::format("of shared `{}`", allocation.name); break;
    case MemoryKind::variable: what = fmt::format("of device variable `{}`", allocation.name); break;
    case MemoryKind::constant: what = fmt::format("of constant `{}`", allocation.name); break;
    default: what = "allocated at " + describe_line(allocation.allocated_at);
  }
  return fmt::format("offset {} of {} bytes {}", static_cast<std::int64_t>(offset - allocation.offset), allocation.size,
                     what);
}

std::string describe_element(const Allocation& allocation, Offset offset, std::size_t size) {
  const std::string name = allocation.name != nullptr ? allocation.name
                           : allocation.number != 0   ? fmt::format("buffer {}", allocation.number)
                                                      : "heap";
  const auto index = static_cast<std::int64_t>(offset - allocation.offset) / static_cast<std::int64_t>(size);
  return allocation.name != nullptr && allocation.size == size && index == 0 ? name
                                                                             : fmt::format("{}[{}]", name, index);
}

std::string describe_value(std::uint64_t bits, abi::number type, std::size_t size) {
  if (type >= abi::number::floating) {
    const double value = real_value(bits, type, size);
    return size == sizeof value ? fmt::to_string(value) : fmt::to_string(static_cast<float>(value));
  }
  return type == abi::number::signed_integer ? fmt::to_string(signed_value(bits, size)) : fmt::to_string(bits);
}

std::string describe_bits(std::uint64_t bits, std::size_t size) {
  const double magnitude = size < sizeof(float) ? 0 : std::abs(real_value(bits, abi::number::floating, size));
  if (magnitude > 1e-12 && magnitude < 1e12)
    return fmt::format("{} ({:#x})", describe_value(bits, abi::number::floating, size), bits);
  return describe_value(bits, size < sizeof(int) ? abi::number::unsigned_integer : abi::number::signed_integer, size);
}

site describe_site(const CallStack& stack, std::string action, std::string actor) {
  std::vector<source_line> lines = user_lines(stack);
  if (lines.empty()) lines.push_back({"<unknown>", 0, {}});
  return {lines.front(), std::move(action), std::move(actor), {lines.begin() + 1, lines.end()}};
}

site describe_site(SiteId id, const Task& task, Serial block, ThreadIndex thread) {
  // A copy, or a kernel that lies wholly in a library, goes by the line that issued it.
  const CallStack& stack = user_lines(sites.stack(id)).empty() ? task.issued_at : sites.stack(id);
  site made = describe_site(stack, describe_access(sites.access(id)), describe_actor(task, block, thread));
  made.origin = {block, thread, sites.stack(id).front()};
  return made;
}

site describe_wait(const Task& task, const Block& block, const Thread& thread, std::string action) {
  const Serial serial = task.first_serial + static_cast<Serial>(block.number);
  // Clang gives no line to the start of a basic block that begins with an inlined call, so the next line serves.
  constexpr Pc kFurthest = 256;
  Pc pc = thread.waits_at;
  while (thread.state == ThreadState::in_step && pc < thread.waits_at + kFurthest && user_lines({pc}).empty()) ++pc;
  site made = describe_site(capture_stack(pc), std::move(action), describe_actor(task, serial, thread.index));
  made.origin = {serial, thread.index, thread.waits_at};
  return made;
}

std::optional<Allocation> nearest_allocation(const Block& block, Offset offset) {
  const bool is_shared = space_of(offset) == Space::shared;
  if (is_shared && (block.launch == nullptr || offset - block.slot >= kSlotSize)) return std::nullopt;
  const Allocation* found =
      is_shared ? block.launch->shared_layout().nearest(offset - block.slot) : allocations().nearest(offset);
  if (found == nullptr) return std::nullopt;
  Allocation placed = *found;
  if (is_shared) placed.offset += block.slot;
  return placed;
}

}  // namespace warpcheck::sim
