// What the functions of the CUDA runtime API have in common.
#pragma once

#include <warpcheck/compat/cuda_runtime_api.h>

#include <optional>

#include "sim/runtime/simulator.hpp"

namespace warpcheck::cuda {

/// Makes a failure the calling thread's last error.
cudaError_t remember(cudaError_t status);
/// The error that waits, queries, copies and fills return once a kernel has trapped.
cudaError_t sticky_error(const sim::Simulator& simulator);

/// Runs one API call with the simulator held.
template <class Body>
cudaError_t api_call(Body body) {
  if (abi::in_kernel()) abi::unsupported("a call of the CUDA runtime in a kernel (dynamic parallelism)");
  const sim::Simulator::Call call = sim::call_simulator();
  return remember(body(*call));
}

/// For a call that only hands values back.
template <class T, class Value>
cudaError_t answer(T* place, const Value& value) {
  if (place == nullptr) return remember(cudaErrorInvalidValue);
  *place = static_cast<T>(value);
  return cudaSuccess;
}

/// Empty if the handle is not that of a live stream.
std::optional<sim::StreamId> stream_of(sim::Simulator& simulator, cudaStream_t stream);

/// Runs one API call on a stream.
template <class Body>
cudaError_t stream_call(cudaStream_t stream, Body body) {
  return api_call([&](sim::Simulator& simulator) {
    const std::optional<sim::StreamId> id = stream_of(simulator, stream);
    return id ? body(simulator, *id) : cudaErrorInvalidResourceHandle;
  });
}

/// Blocks the host until the operations are done, and returns any error that they left.
cudaError_t wait_for(sim::Simulator& simulator, const sim::Clock& operations);

}  // namespace warpcheck::cuda
