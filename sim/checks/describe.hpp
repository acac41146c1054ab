// The phrases that findings are made of.
#pragma once

#include <warpcheck/report.hpp>

#include <string>

#include "sim/engine/block.hpp"
#include "sim/memory/allocations.hpp"
#include "sim/order/site.hpp"
#include "sim/order/task.hpp"

namespace warpcheck::sim {

std::string_view name_of(scope reach);
std::string describe_access(Access access);
/// Such as "block 2, thread 40".
std::string describe_actor(const Task& task, Serial block, ThreadIndex thread);
/// Such as "queue.cu:26".
std::string describe_line(const CallStack& stack);
/// Such as "offset 0 of 4 bytes allocated at queue.cu:26".
std::string describe_memory(const Allocation& allocation, Offset offset);

/// Such as "total", "tile[3]" or "buffer 2[3]".
std::string describe_element(const Allocation& allocation, Offset offset, std::size_t size);
std::string describe_value(std::uint64_t bits, abi::number type, std::size_t size);
/// For a plain access, whose type the hooks do not tell: bits that make an everyday float are shown as one too.
std::string describe_bits(std::uint64_t bits, std::size_t size);

site describe_site(const CallStack& stack, std::string action, std::string actor);
site describe_site(SiteId id, const Task& task, Serial block, ThreadIndex thread);
site describe_wait(const Task& task, const Block& block, const Thread& thread, std::string action);

/// The allocation or the block's shared variable that lies closest to the offset, at its place in the arena.
std::optional<Allocation> nearest_allocation(const Block& block, Offset offset);

}  // namespace warpcheck::sim
