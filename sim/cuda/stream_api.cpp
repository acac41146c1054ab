// Streams, events and host functions.
#include <warpcheck/detail/cuda_support.hpp>

#include <chrono>
#include <map>

#include "sim/cuda/api.hpp"

namespace warpcheck::cuda {
namespace {

using Moment = std::optional<std::chrono::steady_clock::time_point>;

struct Event {
  sim::Clock captured;
  bool is_timed;
  std::shared_ptr<Moment> reached;
};

std::map<cudaEvent_t, Event>& events() {
  static auto* const table = new std::map<cudaEvent_t, Event>;
  return *table;
}

template <class Body>
cudaError_t event_call(cudaEvent_t event, Body body) {
  return api_call([&](sim::Simulator& simulator) {
    const auto found = events().find(event);
    return found == events().end() ? cudaErrorInvalidResourceHandle : body(simulator, found->second);
  });
}

bool null_stream_is_per_thread = false;

/// The handles below this one are the null stream, `cudaStreamLegacy` and `cudaStreamPerThread`.
constexpr std::uintptr_t kFirstHandle = 16;

class HostFunction final : public sim::Operation {
 public:
  HostFunction(sim::Simulator& simulator, std::function<void()> function)
      : Operation({.kind = sim::TaskKind::host, .name = "a host function"}),
        simulator_(&simulator),
        function_(std::move(function)) {}

  Progress advance(bool /*unaided*/) override {
    simulator_->host().run_as(task(), function_);
    return Progress::done;
  }

 private:
  sim::Simulator* simulator_;
  std::function<void()> function_;
};

cudaError_t call_in_stream(cudaStream_t stream, std::function<void()> function) {
  return stream_call(stream, [&](sim::Simulator& simulator, sim::StreamId id) {
    simulator.streams().issue(id, std::make_unique<HostFunction>(simulator, std::move(function)));
    return cudaSuccess;
  });
}

cudaError_t query(sim::Simulator& simulator, const sim::Clock& operations) {
  return simulator.streams().host_query(operations) ? sticky_error(simulator) : cudaErrorNotReady;
}

}  // namespace

bool use_per_thread_default_stream() { return null_stream_is_per_thread = true; }

std::optional<sim::StreamId> stream_of(sim::Simulator& simulator, cudaStream_t stream) {
  if (stream == cudaStreamPerThread || (stream == nullptr && null_stream_is_per_thread)) {
    static thread_local const sim::StreamId own = simulator.streams().create(true);
    return own;
  }
  if (stream == nullptr || stream == cudaStreamLegacy) return sim::Streams::kDefault;
  const std::uintptr_t id = reinterpret_cast<std::uintptr_t>(stream) - kFirstHandle;
  if (id > UINT32_MAX || !simulator.streams().exists(static_cast<sim::StreamId>(id))) return std::nullopt;
  return id;
}

}  // namespace warpcheck::cuda

using namespace warpcheck;
using namespace warpcheck::cuda;

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return api_call([&](sim::Simulator& simulator) {
    const sim::StreamId id = simulator.streams().create((flags & unsigned{cudaStreamNonBlocking}) == 0);
    return answer(stream, reinterpret_cast<cudaStream_t>(kFirstHandle + id));
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return stream_call(stream, [&](sim::Simulator& simulator, sim::StreamId id) {
    if (reinterpret_cast<std::uintptr_t>(stream) < kFirstHandle) return cudaErrorInvalidResourceHandle;
    simulator.streams().destroy(id);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return stream_call(stream, [](sim::Simulator& simulator, sim::StreamId id) {
    return wait_for(simulator, simulator.streams().capture(id));
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return stream_call(stream, [](sim::Simulator& simulator, sim::StreamId id) {
    return query(simulator, simulator.streams().capture(id));
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return stream_call(stream, [&](sim::Simulator& simulator, sim::StreamId id) {
    return event_call(event, [&](sim::Simulator&, const Event& awaited) {
      simulator.streams().make_wait(id, awaited.captured);
      return cudaSuccess;
    });
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return call_in_stream(stream, [=] { function(data); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned /*flags*/) {
  return call_in_stream(stream, [=] { callback(stream, sticky_error(sim::simulator()), data); });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api_call([&](sim::Simulator&) {
    static std::uintptr_t next = kFirstHandle;
    auto* handle = reinterpret_cast<cudaEvent_t>(next++);
    events()[handle].is_timed = (flags & unsigned{cudaEventDisableTiming}) == 0;
    return answer(event, handle);
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api_call(
      [&](sim::Simulator&) { return events().erase(event) > 0 ? cudaSuccess : cudaErrorInvalidResourceHandle; });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return stream_call(stream, [&](sim::Simulator& simulator, sim::StreamId id) {
    return event_call(event, [&](sim::Simulator&, Event& recorded) {
      recorded.reached = std::make_shared<Moment>();
      sim::issue_transfer(simulator, id, "cudaEventRecord", {}, {},
                          [reached = recorded.reached] { *reached = std::chrono::steady_clock::now(); });
      recorded.captured = simulator.streams().capture(id);
      return cudaSuccess;
    });
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return event_call(
      event, [](sim::Simulator& simulator, const Event& awaited) { return wait_for(simulator, awaited.captured); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return event_call(event,
                    [](sim::Simulator& simulator, const Event& awaited) { return query(simulator, awaited.captured); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return event_call(start, [&](sim::Simulator&, const Event& first) {
    return event_call(end, [&](sim::Simulator&, const Event& last) {
      if (!first.is_timed || !last.is_timed || !first.reached || !last.reached) return cudaErrorInvalidResourceHandle;
      const Moment from = *first.reached;
      const Moment to = *last.reached;
      if (!from || !to) return cudaErrorNotReady;
      return answer(milliseconds, std::chrono::duration<float, std::milli>(*to - *from).count());
    });
  });
}
