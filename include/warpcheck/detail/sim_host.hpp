// The host's side of the lambda API on the simulator.
#pragma once

#include <warpcheck/device_options.hpp>
#include <warpcheck/report.hpp>

#include <functional>

namespace warpcheck::detail {

/// Throws std::invalid_argument.
WARPCHECK_API void validate(const device_options& options);
/// Throws std::bad_alloc.
WARPCHECK_API void* allocate(std::size_t bytes);
WARPCHECK_API void release(void* address) noexcept;
WARPCHECK_API void clear(void* address, std::size_t bytes);
WARPCHECK_API void copy(void* to, const void* from, std::size_t bytes);
/// Called with each outcome in memory. Its argument describes an execution that leads there.
using outcome_visitor = std::function<void(const std::function<std::vector<std::string>()>&)>;
/// Explores the launch too, if there is a visitor. Throws std::invalid_argument if the launch is illegal.
WARPCHECK_API report run(const device_options& options, const abi::bound_kernel& kernel, abi::index3 grid,
                         abi::index3 block, std::size_t dynamic_shared, const outcome_visitor& visit = {});

template <class Body>
report launch(const device_options& options, abi::index3 grid, abi::index3 block, std::size_t dynamic_shared,
              const Body& body) {
  return run(options, abi::bind(nullptr, body), grid, block, dynamic_shared);
}

template <class Body>
report explore(const device_options& options, abi::index3 grid, abi::index3 block, const Body& body,
               const outcome_visitor& visit) {
  return run(options, abi::bind(nullptr, body), grid, block, 0, visit);
}

}  // namespace warpcheck::detail
