// Accesses to the wrong place, or to memory that nothing has written.
#include <fmt/format.h>

#include "sim/checks/block_checks.hpp"
#include "sim/checks/describe.hpp"

namespace warpcheck::sim {

const Allocation* BlockChecks::locate(Offset offset, std::size_t size, Pc pc, Access access) {
  const auto holds = [&](const Allocation& candidate) { return candidate.holds(offset, size) && !candidate.freed_at; };
  if (space_of(offset) == Space::shared) {
    if (const auto open = std::ranges::find_if(open_shared_, holds); open != open_shared_.end()) return &*open;
    const std::optional<Allocation> variable = nearest_allocation(*block_, offset);
    if (variable && holds(*variable)) return &open_shared_.emplace_back(*variable);
  } else {
    for (const Allocation* recent : recent_allocations_) {
      if (recent != nullptr && holds(*recent)) return recent;
    }
    if (const Allocation* found = allocations().holding(offset, size)) {
      std::shift_right(recent_allocations_.begin(), recent_allocations_.end(), 1);
      return recent_allocations_.front() = found;
    }
  }

  const std::optional<Allocation> nearest = nearest_allocation(*block_, offset);
  if (!nearest) {
    report_invalid_pointer(kArenaBase + offset, pc, access);
    return nullptr;
  }
  const bool is_freed = nearest->holds(offset, 1) && nearest->freed_at;
  const SiteId id = sites.intern(pc, access);
  note({is_freed ? finding_kind::use_after_free : finding_kind::out_of_bounds, severity::error, id}, [&] {
    const std::string_view verb = access.frees() ? "second free" : access.writes() ? "write" : "read";
    finding result{.sites = {describe_site(id, task_->task(), order_.serial(), order_.now().thread)},
                   .memory = describe_memory(*nearest, offset)};
    if (is_freed) {
      result.message = fmt::format("{} of memory that has been freed", verb);
      result.sites.push_back(describe_site(*nearest->freed_at, "freed", {}));
      result.help = "free the memory after its last use";
    } else if (offset < nearest->offset) {
      result.message =
          fmt::format("{}-byte {} starts {} bytes before its buffer", size, verb, nearest->offset - offset);
      result.help = "check that the index is not negative";
    } else {
      result.message = fmt::format("{}-byte {} ends {} bytes past its buffer", size, verb,
                                   offset + size - nearest->offset - nearest->size);
      result.help = "check the index against the size, or make the buffer larger";
    }
    return result;
  });
  return nullptr;
}

void BlockChecks::check_initialized(Offset offset, std::size_t size, Pc pc, Access access) {
  // One written byte is enough: the others may be a struct's padding.
  const Record since = order_.first_record(space_of(offset));
  for (Offset byte = offset; byte < offset + size; ++byte) {
    if (is_initialized(byte, since)) return;
  }
  if (!runs_on_worker() || !task_->settings().sees_all_writes) return;
  note({finding_kind::uninitialized_read, severity::error, pc, kUndefinedValue}, [&] {
    const bool is_shared = space_of(offset) == Space::shared;
    return finding{
        .message = fmt::format("read of {} memory that nothing has written", is_shared ? "shared" : "global"),
        .sites = {describe_site(sites.intern(pc, access), task_->task(), order_.serial(), order_.now().thread)},
        .memory = describe_memory(*nearest_allocation(*block_, offset), offset),
        .help = is_shared ? "shared memory starts with no set value: write it, then __syncthreads(), before reading"
                          : "an allocation starts with no set value: clear it with cudaMemset, or copy into it"};
  });
  if (Trial* trial = task_->trial(); trial != nullptr && trial->fill) {
    trial->snapshot.overwrite(offset, size, trial->fill->pc == pc ? trial->fill->fill : std::byte{0});
  }
}

void BlockChecks::free_from_heap(void* address, Pc pc) {
  const Allocation* allocation = in_arena(address) ? allocations().nearest(offset_of(address)) : nullptr;
  if (allocation == nullptr || allocation->offset != offset_of(address) ||
      allocation->kind != MemoryKind::device_heap) {
    note({finding_kind::invalid_pointer, severity::error, pc}, [&] {
      return finding{.message = "a kernel frees a pointer that no kernel allocated",
                     .sites = {describe_site(capture_stack(pc), "free",
                                             describe_actor(task_->task(), order_.serial(), order_.now().thread))},
                     .help = "pass the pointer that malloc or new returned"};
    });
    return;
  }
  Trial* trial = task_->trial();
  if (trial != nullptr) trial->snapshot.save(allocation->offset, allocation->size);
  plain(allocation->offset, allocation->size, pc, kFree);
  if (trial != nullptr || allocation->freed_at) return;
  allocations().mark_freed(*allocation, capture_stack(pc));
  task_->wipe_at_end(*allocation);
}

void BlockChecks::report_local_overrun(std::ptrdiff_t index, std::size_t length, const char* name, Pc pc) {
  if (!enabled_) return;
  note({finding_kind::out_of_bounds, severity::error, pc}, [&] {
    return finding{.message = fmt::format("index {} is outside the {} elements of local `{}`", index, length, name),
                   .sites = {describe_site(capture_stack(pc), "subscript",
                                           describe_actor(task_->task(), order_.serial(), order_.now().thread))},
                   .help = "check the index against the size, or make the array larger"};
  });
}

void BlockChecks::report_misaligned(Offset offset, std::size_t size, Pc pc, Access access) {
  if (!enabled_) return;
  const SiteId id = sites.intern(pc, access);
  note({finding_kind::misaligned, severity::error, id}, [&] {
    const std::optional<Allocation> nearest = nearest_allocation(*block_, offset);
    return finding{.message = fmt::format("an access that needs {}-byte alignment is off by {}", size, offset % size),
                   .sites = {describe_site(id, task_->task(), order_.serial(), order_.now().thread)},
                   .memory = nearest ? describe_memory(*nearest, offset) : std::string(),
                   .help = "round the offset up to the alignment of the type, or copy with memcpy"};
  });
}

void BlockChecks::report_invalid_pointer(std::uintptr_t address, Pc pc, Access access) {
  const SiteId id = sites.intern(pc, access);
  const bool is_on_own_stack = address - warpcheck_running.stack_low < Fiber::kStackSize;
  note({finding_kind::invalid_pointer, severity::error, id}, [&] {
    constexpr std::uintptr_t kNearNull = 1U << 20U;
    finding result{.sites = {describe_site(id, task_->task(), order_.serial(), order_.now().thread)}};
    if (is_on_own_stack) {
      result.message = "an atomic on a thread's own local variable";
      result.help = "atomics work on global and shared memory only: update a local variable plainly";
    } else if (address < kNearNull) {
      result.message = "a kernel goes through a null pointer";
      result.help = "allocate the memory before the launch, and check that the allocation succeeded";
    } else if (address - kArenaBase < kGlobalStart) {
      result.message = "a pointer into another block's shared memory";
      result.help = "pass data between blocks through global memory";
    } else {
      result.message = fmt::format("a kernel goes through {:#x}, which is not device memory", address);
      result.help = "copy host data to a device allocation, and pass or capture that pointer by value";
    }
    return result;
  });
}

}  // namespace warpcheck::sim
