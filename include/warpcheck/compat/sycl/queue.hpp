// Queues and unified shared memory, on the CUDA runtime. Each command of an out-of-order queue has a stream to itself.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "../cuda_runtime.h"
#include "indices.hpp"

namespace sycl {

struct exception : std::runtime_error {
  using std::runtime_error::runtime_error;
};

namespace details {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw exception(cudaGetErrorString(status));
}

inline std::shared_ptr<CUstream_st> make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return {stream, cudaStreamDestroy};
}

/// The name given to `parallel_for`, or null. The type is usually incomplete, which rules out typeid.
template <class Name>
const char* kernel_name() {
  static const std::string signature = __PRETTY_FUNCTION__;
  static const std::string whole = signature.substr(signature.find("Name = ") + 7);
  static const std::string name = whole.substr(whole.rfind(':') + 1, whole.rfind(']') - whole.rfind(':') - 1);
  return std::is_void_v<Name> ? nullptr : name.c_str();
}

}  // namespace details

namespace info::device {
struct name {};
struct max_work_group_size {};
struct max_compute_units {};
}  // namespace info::device

namespace property::queue {
struct in_order {};
struct enable_profiling {};
}  // namespace property::queue

class property_list {
 public:
  template <class... Properties>
  property_list(const Properties&... /*properties*/)
      : is_in_order((std::is_same_v<Properties, property::queue::in_order> || ...)) {}

  bool is_in_order;
};

/// There is one device, whichever is asked for.
struct device_selector {};
using default_selector = device_selector;
using gpu_selector = device_selector;
inline constexpr device_selector default_selector_v, gpu_selector_v, cpu_selector_v;
enum class aspect { gpu, fp64, atomic64, usm_device_allocations, usm_host_allocations, usm_shared_allocations };

class device {
 public:
  device(device_selector /*selector*/ = {}) {}

  bool is_gpu() const { return true; }
  bool has(aspect /*aspect*/) const { return true; }
  template <class Fact>
  auto get_info() const {
    cudaDeviceProp facts;
    details::check(cudaGetDeviceProperties(&facts, 0));
    if constexpr (std::is_same_v<Fact, info::device::name>) {
      return std::string(facts.name);
    } else {
      return static_cast<size_t>(std::is_same_v<Fact, info::device::max_compute_units> ? facts.multiProcessorCount
                                                                                       : facts.maxThreadsPerBlock);
    }
  }
};

class event {
 public:
  void wait() const {
    if (recorded_) details::check(cudaEventSynchronize(recorded_.get()));
  }
  void wait_and_throw() const { wait(); }
  static void wait(const std::vector<event>& events) {
    for (const event& each : events) each.wait();
  }

 private:
  friend class handler;
  friend class queue;
  std::shared_ptr<CUevent_st> recorded_;
};

class handler {
 public:
  void depends_on(const event& earlier) {
    if (earlier.recorded_) details::check(cudaStreamWaitEvent(stream_, earlier.recorded_.get()));
  }
  void depends_on(const std::vector<event>& earlier) {
    for (const event& each : earlier) depends_on(each);
  }

  template <class Name = void, class Kernel>
  void single_task(Kernel kernel) {
    launch<Name>(1, 1, kernel);
  }
  template <class Name = void, int Dimensions, class Kernel>
  void parallel_for(range<Dimensions> all, Kernel kernel) {
    constexpr size_t kBlock = 256;
    launch<Name>((all.size() + kBlock - 1) / kBlock, kBlock, [=] {
      const size_t linear = warpcheck::detail::block_index().x * kBlock + warpcheck::detail::thread_index().x;
      if (linear < all.size()) kernel(item<Dimensions>(all, linear));
    });
  }
  template <class Name = void, class Kernel>
  void parallel_for(size_t count, Kernel kernel) {
    parallel_for<Name>(range<1>(count), kernel);
  }
  template <class Name = void, int Dimensions, class Kernel>
  void parallel_for(nd_range<Dimensions> all, Kernel kernel) {
    const size_t group_size = all.get_local_range().size();
    if (group_size == 0 || all.get_group_range().size() * group_size != all.get_global_range().size()) {
      throw exception("the local range does not divide the global range");
    }
    launch<Name>(all.get_group_range().size(), group_size, [=] { kernel(nd_item<Dimensions>(all)); });
  }

  void memcpy(void* to, const void* from, size_t bytes) {
    details::check(warpcheck::cuda::copy_without_waiting(to, from, bytes, stream_));
  }
  void memset(void* to, int value, size_t bytes) { details::check(cudaMemsetAsync(to, value, bytes, stream_)); }
  template <class T>
  void copy(const T* from, T* to, size_t count) {
    memcpy(to, from, count * sizeof(T));
  }
  template <class T>
  void fill(void* to, const T& value, size_t count) {
    // A kernel of this header's would have no line in the program for a report to name.
    std::vector<unsigned char> pattern(count * sizeof(T));
    for (size_t index = 0; index < count; ++index) __builtin_memcpy(&pattern[index * sizeof(T)], &value, sizeof(T));
    if (count > 0) memcpy(to, pattern.data(), pattern.size());
  }

 private:
  friend class queue;
  template <class, int>
  friend class local_accessor;
  explicit handler(cudaStream_t stream) : stream_(stream) {}

  template <class Name, class Body>
  void launch(size_t blocks, size_t threads, Body body) {
    if (blocks == 0) return;
    if (blocks > __INT_MAX__ || threads > __INT_MAX__) throw exception("the range is too large");
    warpcheck::cuda::configure(static_cast<unsigned>(blocks), static_cast<unsigned>(threads), 0, stream_);
    warpcheck::cuda::launch(details::kernel_name<Name>(), nullptr, body);
    details::check(cudaGetLastError());
  }

  /// The command's next shared variable. It has to outlive the launch, so equal ones are kept and reused.
  const warpcheck::abi::shared_variable* next_local(size_t bytes) {
    static std::mutex mutex;
    static auto& known = *new std::map<std::pair<unsigned, size_t>, warpcheck::abi::shared_variable>;
    const std::scoped_lock lock(mutex);
    return &known.insert({{locals_++, bytes}, {"local_accessor", bytes}}).first->second;
  }

  cudaStream_t stream_;
  unsigned locals_ = 0;
};

template <class T, int Dimensions = 1>
class local_accessor {
 public:
  local_accessor(range<Dimensions> extent, handler& command)
      : extent_(extent), variable_(command.next_local(extent.size() * sizeof(T))) {}

  size_t size() const { return extent_.size(); }
  range<Dimensions> get_range() const { return extent_; }
  WARPCHECK_INLINE local_ptr<T> get_pointer() const {
    return static_cast<T*>(warpcheck::abi::shared_memory(variable_));
  }
  template <access::decorated>
  WARPCHECK_INLINE local_ptr<T> get_multi_ptr() const {
    return get_pointer();
  }

  template <class Index>
  WARPCHECK_INLINE decltype(auto) operator[](const Index& index) const {
    if constexpr (Dimensions == 1) {
      return get_pointer().get()[static_cast<size_t>(index)];
    } else if constexpr (!std::is_integral_v<Index>) {
      return get_pointer().get()[extent_.linear(index)];
    } else if constexpr (Dimensions == 2) {
      return get_pointer().get() + index * extent_[1];
    } else {
      return plane{get_pointer().get() + index * extent_[1] * extent_[2], extent_[2]};
    }
  }

 private:
  struct plane {
    T* first;
    size_t width;
    T* operator[](size_t row) const { return first + row * width; }
  };

  range<Dimensions> extent_;
  const warpcheck::abi::shared_variable* variable_;
};

class queue {
 public:
  explicit queue(const property_list& properties) : state_(std::make_shared<state>()) {
    if (properties.is_in_order) state_->only_stream = details::make_stream();
  }
  queue() : queue(property_list()) {}
  template <class... Properties>
  explicit queue(const device& /*device*/, const Properties&... properties) : queue(property_list(properties...)) {}
  template <class... Properties>
  explicit queue(device_selector /*selector*/, const Properties&... properties) : queue(property_list(properties...)) {}

  device get_device() const { return {}; }
  bool is_in_order() const { return state_->only_stream != nullptr; }

  template <class Command>
  event submit(Command command) {
    const auto stream = is_in_order() ? state_->only_stream : details::make_stream();
    handler group(stream.get());
    command(group);
    cudaEvent_t recorded = nullptr;
    details::check(cudaEventCreate(&recorded));
    details::check(cudaEventRecord(recorded, stream.get()));
    event done;
    done.recorded_ = {recorded, cudaEventDestroy};
    const std::scoped_lock lock(state_->mutex);
    if (is_in_order()) state_->unfinished.clear();
    return state_->unfinished.emplace_back(done);
  }

  void wait() {
    const std::scoped_lock lock(state_->mutex);
    event::wait(std::exchange(state_->unfinished, {}));
  }
  void wait_and_throw() { wait(); }

  template <class Name = void, class Kernel>
  event single_task(const std::vector<event>& after, Kernel kernel) {
    return submit_after(after, [&](handler& group) { group.single_task<Name>(kernel); });
  }
  template <class Name = void, class Kernel>
  event single_task(Kernel kernel) {
    return single_task<Name>({}, kernel);
  }
  template <class Name = void, class Kernel>
  event single_task(const event& after, Kernel kernel) {
    return single_task<Name>(std::vector{after}, kernel);
  }
  template <class Name = void, class Range, class Kernel>
  event parallel_for(Range all, const std::vector<event>& after, Kernel kernel) {
    return submit_after(after, [&](handler& group) { group.parallel_for<Name>(all, kernel); });
  }
  template <class Name = void, class Range, class Kernel>
  event parallel_for(Range all, const event& after, Kernel kernel) {
    return parallel_for<Name>(all, std::vector{after}, kernel);
  }
  template <class Name = void, class Range, class Kernel>
  event parallel_for(Range all, Kernel kernel) {
    return parallel_for<Name>(all, event(), kernel);
  }

#define WARPCHECK_SHORTCUT(name)                                                           \
  template <class First, class Second, class After = event>                                \
  event name(First first, const Second& second, size_t count, const After& after = {}) {   \
    return submit_after(after, [&](handler& group) { group.name(first, second, count); }); \
  }
  WARPCHECK_SHORTCUT(memcpy)
  WARPCHECK_SHORTCUT(memset)
  WARPCHECK_SHORTCUT(copy)
  WARPCHECK_SHORTCUT(fill)
#undef WARPCHECK_SHORTCUT

 private:
  struct state {
    std::mutex mutex;
    std::shared_ptr<CUstream_st> only_stream;
    std::vector<event> unfinished;
  };

  template <class After, class Command>
  event submit_after(const After& after, Command command) {
    return submit([&](handler& group) {
      group.depends_on(after);
      command(group);
    });
  }

  std::shared_ptr<state> state_;
};

#define WARPCHECK_ALLOCATOR(name, allocate)                                          \
  template <class T = void>                                                          \
  T* name(size_t count, const queue& /*queue*/) {                                    \
    void* address = nullptr;                                                         \
    constexpr size_t kSize = sizeof(std::conditional_t<std::is_void_v<T>, char, T>); \
    if (allocate(&address, count * kSize) != cudaSuccess) cudaGetLastError();        \
    return static_cast<T*>(address);                                                 \
  }
WARPCHECK_ALLOCATOR(malloc_device, cudaMalloc)
WARPCHECK_ALLOCATOR(malloc_shared, cudaMallocManaged)
WARPCHECK_ALLOCATOR(malloc_host, cudaMallocManaged)
#undef WARPCHECK_ALLOCATOR

/// Unlike `cudaFree`, it waits for nothing.
inline void free(void* address, const queue& /*queue*/) {
  const auto stream = details::make_stream();
  cudaFreeAsync(address, stream.get());
  cudaStreamSynchronize(stream.get());
}

}  // namespace sycl
