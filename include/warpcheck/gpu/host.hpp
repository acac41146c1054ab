// The host's side of the lambda API on a real GPU. Nothing is checked there, so a report holds no finding.
#pragma once

#include <warpcheck/device_options.hpp>
#include <warpcheck/report.hpp>

#include <new>
#include <stdexcept>
#include <utility>

#ifdef WARPCHECK_ON_HIP
#define WARPCHECK_RUNTIME(name) hip##name
#else
#define WARPCHECK_RUNTIME(name) cuda##name
#endif

namespace warpcheck {

inline report::report(results found, bool already_printed) : results_(std::move(found)), read_(already_printed) {}
inline report::report(report&& other) noexcept = default;
inline report& report::operator=(report&& other) noexcept = default;
inline report::~report() = default;
inline bool report::clean() const { return results_.gaps.empty(); }
inline std::string report::text() const { return clean() ? "" : "incomplete: " + results_.gaps.front() + '\n'; }
// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
inline std::string report::json() const {
  return R"({"version": 1, "verdict": "incomplete", "findings": [], "gaps": ["a GPU checks nothing"], "notices": []})";
}

namespace detail {

inline void check(WARPCHECK_RUNTIME(Error_t) status) {
  if (status == WARPCHECK_RUNTIME(Success)) return;
  static_cast<void>(WARPCHECK_RUNTIME(GetLastError)());
  if (status == WARPCHECK_RUNTIME(ErrorMemoryAllocation)) throw std::bad_alloc();
  const std::string message = std::string("warpcheck: the GPU says: ") + WARPCHECK_RUNTIME(GetErrorString)(status);
  const bool is_illegal =
      status == WARPCHECK_RUNTIME(ErrorInvalidValue) || status == WARPCHECK_RUNTIME(ErrorInvalidConfiguration);
  if (is_illegal) throw std::invalid_argument(message);
  throw std::runtime_error(message);
}

inline void validate(const device_options& /*options*/) { check(WARPCHECK_RUNTIME(Free)(nullptr)); }

inline void* allocate(std::size_t bytes) {
  void* address = nullptr;
  check(WARPCHECK_RUNTIME(Malloc)(&address, bytes));
  return address;
}
inline void release(void* address) noexcept { static_cast<void>(WARPCHECK_RUNTIME(Free)(address)); }
inline void clear(void* address, std::size_t bytes) { check(WARPCHECK_RUNTIME(Memset)(address, 0, bytes)); }
inline void copy(void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) check(WARPCHECK_RUNTIME(Memcpy)(to, from, bytes, WARPCHECK_RUNTIME(MemcpyDefault)));
}

template <class Body>
__global__ void run_kernel(Body body) {
  body();
}

template <class Body>
report launch(const device_options& /*options*/, abi::index3 grid, abi::index3 block, std::size_t dynamic_shared,
              const Body& body) {
  constexpr std::size_t kSharedWithoutOptIn = std::size_t{48} * 1024;
  if (dynamic_shared > kSharedWithoutOptIn) {
    check(WARPCHECK_RUNTIME(FuncSetAttribute)(reinterpret_cast<const void*>(&run_kernel<Body>),
                                              WARPCHECK_RUNTIME(FuncAttributeMaxDynamicSharedMemorySize),
                                              static_cast<int>(dynamic_shared)));
  }
  run_kernel<<<dim3(grid.x, grid.y, grid.z), dim3(block.x, block.y, block.z), dynamic_shared>>>(body);
  check(WARPCHECK_RUNTIME(GetLastError)());
  check(WARPCHECK_RUNTIME(DeviceSynchronize)());
  return {{}, true};
}

template <class Body, class Visit>
report explore(const device_options& options, abi::index3 grid, abi::index3 block, const Body& body, Visit visit) {
  launch(options, grid, block, 0, body);
  visit([] { return std::vector<std::string>(); });
  results found;
  found.gaps.emplace_back("a GPU shows one outcome of a launch, and cannot explore it");
  return {std::move(found), true};
}

}  // namespace detail
}  // namespace warpcheck

#undef WARPCHECK_RUNTIME
