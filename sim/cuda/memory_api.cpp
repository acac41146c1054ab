// Allocations, copies and device variables.
#include <fmt/format.h>
#include <warpcheck/detail/cuda_support.hpp>

#include <cstring>
#include <map>

#include "sim/checks/describe.hpp"
#include "sim/cuda/api.hpp"

namespace warpcheck::cuda {
namespace {

using sim::Allocation;
using sim::MemoryKind;

/// The API function that the program called, and from where.
struct Origin {
  const char* function;
  sim::CallStack stack;
};
#define ORIGIN (Origin{static_cast<const char*>(__func__), sim::capture_stack(WARPCHECK_CALLER)})

cudaError_t refuse(sim::Simulator& simulator, const Origin& origin, finding found, const Allocation* allocation,
                   const void* address) {
  found.sites.insert(found.sites.begin(), sim::describe_site(origin.stack, origin.function, "the host"));
  if (allocation != nullptr) {
    found.memory = sim::describe_memory(*allocation, sim::offset_of(address));
    if (allocation->freed_at) found.sites.push_back(sim::describe_site(*allocation->freed_at, "freed", {}));
  }
  if (simulator.options().checks != "none") simulator.reporter().add({.findings = {std::move(found)}});
  return cudaErrorInvalidValue;
}

const Allocation* allocation_near(const void* address) {
  return sim::in_arena(address) ? sim::allocations().nearest(sim::offset_of(address)) : nullptr;
}

cudaError_t allocate(const Origin& origin, void** address, std::size_t size, MemoryKind kind) {
  return api_call([&](sim::Simulator& simulator) {
    void* made = size == 0 ? nullptr : simulator.allocate(size, kind, origin.stack);
    const cudaError_t status = answer(address, made);
    return size > 0 && made == nullptr ? cudaErrorMemoryAllocation : status;
  });
}

/// Without a stream, the free waits for the whole device first.
cudaError_t release(const Origin& origin, void* address, bool is_pinned, std::optional<cudaStream_t> stream) {
  return stream_call(stream.value_or(nullptr), [&](sim::Simulator& simulator, sim::StreamId id) {
    if (address == nullptr) return cudaSuccess;
    if (!stream) wait_for(simulator, simulator.streams().capture_all());
    const Allocation* allocation = allocation_near(address);
    if (allocation == nullptr || allocation->offset != sim::offset_of(address) || allocation->name != nullptr ||
        (allocation->kind == MemoryKind::pinned) != is_pinned) {
      return refuse(simulator, origin,
                    {.kind = finding_kind::invalid_pointer,
                     .message = fmt::format("{} is given a pointer that it cannot free", origin.function),
                     .help = "pass the pointer that the matching allocation returned"},
                    allocation, address);
    }
    if (allocation->freed_at) {
      return refuse(simulator, origin,
                    {.kind = finding_kind::use_after_free, .message = "memory is freed twice", .help = "free it once"},
                    allocation, address);
    }
    sim::issue_free(simulator, id, origin.function, origin.stack, address);
    return stream ? cudaSuccess : wait_for(simulator, simulator.streams().capture(id));
  });
}

struct Rows {
  const void* first;
  std::size_t pitch;
  std::size_t width;
  std::size_t height = 1;

  [[nodiscard]] std::size_t span() const { return (height - 1) * pitch + width; }
  [[nodiscard]] std::byte* row(std::size_t index) const {
    return static_cast<std::byte*>(const_cast<void*>(first)) + index * pitch;
  }
  void add_touches(std::vector<sim::Touch>& touches, bool writes) const {
    for (std::size_t index = 0; index < height; ++index) touches.push_back({row(index), width, writes});
  }
};

cudaError_t validate(sim::Simulator& simulator, const Origin& origin, const Rows& rows, bool must_be_on_device) {
  if (rows.height > 1 && rows.width > rows.pitch) return cudaErrorInvalidPitchValue;
  const Allocation* allocation = allocation_near(rows.first);
  if (allocation == nullptr) {
    if (!must_be_on_device && rows.first != nullptr && !sim::in_arena(rows.first)) return cudaSuccess;
    return refuse(
        simulator, origin,
        {.kind = finding_kind::invalid_pointer,
         .message = fmt::format("{} is given {}", origin.function,
                                rows.first == nullptr ? "a null pointer" : "host memory in place of device memory"),
         .help = "check the order of the pointers, the direction, and that the memory was allocated"},
        nullptr, nullptr);
  }
  if (allocation->freed_at) {
    return refuse(simulator, origin,
                  {.kind = finding_kind::use_after_free,
                   .message = fmt::format("{} is given memory that has been freed", origin.function),
                   .help = "free the memory after its last use"},
                  allocation, rows.first);
  }
  if (allocation->holds(sim::offset_of(rows.first), rows.span())) return cudaSuccess;
  return refuse(simulator, origin,
                {.kind = finding_kind::out_of_bounds,
                 .message = fmt::format("{} of {} bytes does not fit its buffer", origin.function, rows.span()),
                 .help = "check the size, which is in bytes, against that of the allocation"},
                allocation, rows.first);
}

bool is_host_visible(const void* address) {
  const Allocation* allocation = allocation_near(address);
  return allocation == nullptr || allocation->host_may_access();
}

/// Without a stream it is the synchronous form, which waits as the CUDA runtime documents.
cudaError_t copy(const Origin& origin, Rows to, Rows from, cudaMemcpyKind kind, std::optional<cudaStream_t> stream,
                 bool may_wait = true) {
  return stream_call(stream.value_or(nullptr), [&](sim::Simulator& simulator, sim::StreamId id) {
    if (to.width == 0 || to.height == 0) return cudaSuccess;
    const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    if (const cudaError_t status = validate(simulator, origin, to, to_device)) return status;
    if (const cudaError_t status = validate(simulator, origin, from, from_device)) return status;

    const bool from_pageable = !sim::in_arena(from.first);
    const bool waits_for_end =
        !sim::in_arena(to.first) ||
        (!stream && (is_host_visible(to.first) || (is_host_visible(from.first) && !from_pageable)));
    if (from_pageable && !stream) wait_for(simulator, simulator.streams().capture(id));
    // The program may reuse pageable memory as soon as the call returns.
    std::shared_ptr<std::vector<std::byte>> staged;
    if (from_pageable && !simulator.streams().is_idle()) {
      staged = std::make_shared<std::vector<std::byte>>(from.row(0), from.row(0) + from.span());
      from.first = staged->data();
    }
    std::vector<sim::Touch> touches;
    from.add_touches(touches, false);
    to.add_touches(touches, true);
    sim::issue_transfer(simulator, id, origin.function, origin.stack, std::move(touches), [to, from, staged] {
      for (std::size_t index = 0; index < to.height; ++index) std::memmove(to.row(index), from.row(index), to.width);
    });
    return may_wait && waits_for_end ? wait_for(simulator, simulator.streams().capture(id)) : sticky_error(simulator);
  });
}

cudaError_t copy(const Origin& origin, const void* to, const void* from, std::size_t size, cudaMemcpyKind kind,
                 std::optional<cudaStream_t> stream) {
  return copy(origin, Rows{to, size, size}, Rows{from, size, size}, kind, stream);
}

cudaError_t fill(const Origin& origin, Rows rows, int value, std::optional<cudaStream_t> stream) {
  return stream_call(stream.value_or(nullptr), [&](sim::Simulator& simulator, sim::StreamId id) {
    if (rows.width == 0 || rows.height == 0) return cudaSuccess;
    if (const cudaError_t status = validate(simulator, origin, rows, true)) return status;
    std::vector<sim::Touch> touches;
    rows.add_touches(touches, true);
    sim::issue_transfer(simulator, id, origin.function, origin.stack, std::move(touches), [rows, value] {
      for (std::size_t index = 0; index < rows.height; ++index) std::memset(rows.row(index), value, rows.width);
    });
    const bool waits = !stream && is_host_visible(rows.first);
    return waits ? wait_for(simulator, simulator.streams().capture(id)) : sticky_error(simulator);
  });
}

template <class Body>
cudaError_t with_symbol(const void* symbol, std::size_t offset, Body body) {
  const Allocation* variable = allocation_near(symbol);
  if (variable == nullptr || variable->name == nullptr) return remember(cudaErrorInvalidSymbol);
  return body(sim::address_of(variable->offset + offset), *variable);
}

}  // namespace

cudaError_t issue_nothing(cudaStream_t stream) {
  return stream_call(stream, [](sim::Simulator& simulator, sim::StreamId id) {
    simulator.streams().make_wait(id, {});
    return cudaSuccess;
  });
}

cudaError_t copy_without_waiting(void* to, const void* from, std::size_t size, cudaStream_t stream) {
  return copy({"memcpy", sim::capture_stack(WARPCHECK_CALLER)}, Rows{to, size, size}, Rows{from, size, size},
              cudaMemcpyDefault, stream, false);
}

void* variable_memory(const volatile void* initial, std::size_t size, const char* name, variable_kind kind,
                      bool initialize) {
  // A kernel's static variables get here from its own threads, so the simulator cannot be held.
  static std::mutex mutex;
  static auto& variables = *new std::map<const volatile void*, std::pair<void*, bool>>;
  const std::scoped_lock lock(mutex);
  auto& [memory, is_initialized] = variables[initial];
  if (memory == nullptr && size > 0) {
    const MemoryKind as = kind == variable_kind::managed    ? MemoryKind::managed
                          : kind == variable_kind::constant ? MemoryKind::constant
                                                            : MemoryKind::variable;
    memory = sim::simulator().allocate(size, as, {}, name);
  }
  if (memory != nullptr && initialize && !std::exchange(is_initialized, true)) {
    std::memcpy(memory, const_cast<const void*>(initial), size);
  }
  return memory;
}

}  // namespace warpcheck::cuda

using namespace warpcheck;
using namespace warpcheck::cuda;

cudaError_t cudaMalloc(void** address, size_t size) { return allocate(ORIGIN, address, size, MemoryKind::device); }
cudaError_t cudaMallocHost(void** address, size_t size) { return allocate(ORIGIN, address, size, MemoryKind::pinned); }
cudaError_t cudaHostAlloc(void** address, size_t size, unsigned /*flags*/) {
  return allocate(ORIGIN, address, size, MemoryKind::pinned);
}
cudaError_t cudaMallocManaged(void** address, size_t size, unsigned /*flags*/) {
  return allocate(ORIGIN, address, size, MemoryKind::managed);
}
cudaError_t cudaMallocAsync(void** address, size_t size, cudaStream_t stream) {
  if (const cudaError_t status = issue_nothing(stream)) return status;
  return allocate(ORIGIN, address, size, MemoryKind::device);
}
cudaError_t cudaMallocPitch(void** address, size_t* pitch, size_t width, size_t height) {
  constexpr std::size_t kRowAlignment = 512;
  if (const cudaError_t status = answer(pitch, sim::round_up(width, kRowAlignment))) return status;
  return allocate(ORIGIN, address, *pitch * height, MemoryKind::device);
}

cudaError_t cudaFree(void* address) { return release(ORIGIN, address, false, std::nullopt); }
cudaError_t cudaFreeHost(void* address) { return release(ORIGIN, address, true, std::nullopt); }
cudaError_t cudaFreeAsync(void* address, cudaStream_t stream) { return release(ORIGIN, address, false, stream); }

// Registered memory stays outside the arena: it can be copied, but no kernel can be given it.
cudaError_t cudaHostRegister(void* /*address*/, size_t /*size*/, unsigned /*flags*/) {
  warpcheck::abi::unsupported("cudaHostRegister");
  return cudaSuccess;
}
cudaError_t cudaHostUnregister(void* /*address*/) { return cudaSuccess; }

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  return sim::in_arena(on_host) ? answer(on_device, on_host) : remember(cudaErrorInvalidValue);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* address) {
  const Allocation* found = sim::in_arena(address) ? sim::allocations().holding(sim::offset_of(address), 1) : nullptr;
  void* pointer = const_cast<void*>(address);
  if (found == nullptr)
    return answer(attributes, cudaPointerAttributes{cudaMemoryTypeUnregistered, -2, nullptr, pointer});
  const cudaMemoryType type = found->kind == MemoryKind::pinned    ? cudaMemoryTypeHost
                              : found->kind == MemoryKind::managed ? cudaMemoryTypeManaged
                                                                   : cudaMemoryTypeDevice;
  return answer(attributes, cudaPointerAttributes{type, 0, pointer, found->host_may_access() ? pointer : nullptr});
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return api_call([&](sim::Simulator& simulator) {
    const std::size_t capacity = simulator.settings().device->global_memory;
    if (total != nullptr) *total = capacity;
    if (free != nullptr) *free = capacity - std::min(capacity, sim::allocations().device_bytes_in_use());
    return cudaSuccess;
  });
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  return with_symbol(symbol, 0, [&](void* start, const Allocation&) { return answer(address, start); });
}
cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return with_symbol(symbol, 0, [&](void*, const Allocation& variable) { return answer(size, variable.size); });
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind) {
  return copy(ORIGIN, to, from, size, kind, std::nullopt);
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy(ORIGIN, to, from, size, kind, stream);
}
cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
  return copy(ORIGIN, {to, to_pitch, width, height}, {from, from_pitch, width, height}, kind, std::nullopt);
}
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy(ORIGIN, {to, to_pitch, width, height}, {from, from_pitch, width, height}, kind, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset, cudaMemcpyKind kind) {
  return with_symbol(symbol, offset, [&, origin = ORIGIN](void* to, const Allocation&) {
    return copy(origin, to, from, size, kind, std::nullopt);
  });
}
cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind) {
  return with_symbol(symbol, offset, [&, origin = ORIGIN](void* from, const Allocation&) {
    return copy(origin, to, from, size, kind, std::nullopt);
  });
}
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return with_symbol(symbol, offset, [&, origin = ORIGIN](void* to, const Allocation&) {
    return copy(origin, to, from, size, kind, stream);
  });
}
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return with_symbol(symbol, offset, [&, origin = ORIGIN](void* from, const Allocation&) {
    return copy(origin, to, from, size, kind, stream);
  });
}

cudaError_t cudaMemset(void* address, int value, size_t size) {
  return fill(ORIGIN, {address, size, size}, value, std::nullopt);
}
cudaError_t cudaMemsetAsync(void* address, int value, size_t size, cudaStream_t stream) {
  return fill(ORIGIN, {address, size, size}, value, stream);
}
cudaError_t cudaMemset2D(void* address, size_t pitch, int value, size_t width, size_t height) {
  return fill(ORIGIN, {address, pitch, width, height}, value, std::nullopt);
}
