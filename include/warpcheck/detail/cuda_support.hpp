// What rewritten CUDA source calls. Valid C++14.
#pragma once

#include <warpcheck/compat/cuda_runtime_api.h>
#include <warpcheck/detail/abi.hpp>

#include <type_traits>
#include <utility>

namespace warpcheck {
namespace cuda {

/// `kernel<<<...>>>(arguments)` becomes `(configure(...), kernel(arguments))`.
WARPCHECK_API void configure(dim3 grid, dim3 block, std::size_t shared = 0, cudaStream_t stream = nullptr);
/// A kernel's body becomes a lambda that it passes here. `kernel` is the function's own address, where that is known.
WARPCHECK_API void launch_configured(const abi::bound_kernel& body, const void* kernel);

template <class Closure>
WARPCHECK_INLINE void launch(const char* name, const void* kernel, Closure closure) {
  launch_configured(abi::bind(name, static_cast<Closure&&>(closure)), kernel);
}

/// Calls a kernel with the arguments that an array points to.
using kernel_caller = void (*)(const void* kernel, void** arguments);
WARPCHECK_API const void* register_kernel(const void* kernel, kernel_caller caller);

template <class... Parameters>
struct caller_of {
  template <std::size_t... Index>
  static void call_with(const void* kernel, void** arguments, std::index_sequence<Index...> /*indices*/) {
    static_cast<void>(arguments);
    reinterpret_cast<void (*)(Parameters...)>(const_cast<void*>(kernel))(
        *static_cast<std::remove_reference_t<Parameters>*>(arguments[Index])...);
  }
  static void call(const void* kernel, void** arguments) {
    call_with(kernel, arguments, std::index_sequence_for<Parameters...>());
  }
};

template <class... Parameters>
const void* registered(void (*kernel)(Parameters...)) {
  return register_kernel(reinterpret_cast<const void*>(kernel), &caller_of<Parameters...>::call);
}

/// Naming `address` in a kernel's body registers the kernel when the program starts.
template <class Signature, Signature* Kernel>
struct kernel_identity {
  static const void* const address;
};
template <class Signature, Signature* Kernel>
const void* const kernel_identity<Signature, Kernel>::address = registered(Kernel);

enum class variable_kind : std::uint8_t { device, constant, managed };

/// The simulated memory of the variable whose initial value lies at `initial`. The first call must know its size.
WARPCHECK_API void* variable_memory(const volatile void* initial, std::size_t size, const char* name,
                                    variable_kind kind, bool initialize);

/// A device variable's declaration is renamed, and its name becomes a reference to what this returns.
template <class T>
T& define_variable(T& initial, const char* name, variable_kind kind) {
  return *static_cast<T*>(variable_memory(&initial, sizeof initial, name, kind, true));
}

template <class T>
T& declare_variable(T& initial) {
  return *static_cast<T*>(variable_memory(&initial, 0, nullptr, variable_kind::device, false));
}

/// Made before all other static objects, so that a file which only declares the variable finds it.
struct variable_reservation {
  template <class T>
  variable_reservation(T& initial, const char* name, variable_kind kind) {
    variable_memory(&initial, sizeof initial, name, kind, false);
  }
};

/// Stands for a shared variable at namespace scope. Each function that names it binds it first, through `resolve`.
template <class T, const abi::shared_variable* Variable>
struct shared_name {};

template <class T, const abi::shared_variable* Variable>
WARPCHECK_INLINE T& resolve(const shared_name<T, Variable>& /*name*/) {
  return *static_cast<T*>(abi::shared_memory(Variable));
}

/// For a function in which the name means something else.
template <class Other>
WARPCHECK_INLINE Other& resolve(Other& other) {
  return other;
}

/// Wraps each subscript of a name that the rewriter takes for a local array. An index out of range becomes 0.
template <class Other>
struct local_array {
  template <class Index>
  WARPCHECK_INLINE static constexpr Index index(Index value, std::size_t /*slack*/, const char* /*name*/) {
    return value;
  }
};
template <class T, std::size_t Length>
struct local_array<T[Length]> {
  WARPCHECK_INLINE static constexpr std::ptrdiff_t index(std::ptrdiff_t value, std::size_t slack, const char* name) {
    return static_cast<std::size_t>(value) < Length + slack ? value : abi::index_out_of_range(value, Length, name);
  }
};

/// Work that changes nothing here, but takes its place in the stream's order.
WARPCHECK_API cudaError_t issue_nothing(cudaStream_t stream);
/// SYCL's copy. Unlike CUDA's, it does not make the host wait when it writes to pageable memory.
WARPCHECK_API cudaError_t copy_without_waiting(void* to, const void* from, std::size_t size, cudaStream_t stream);

/// For HIP and SYCL, whose default model is `cxx`. Returns true.
WARPCHECK_API bool use_dialect(abi::dialect spoken);
/// Makes the null stream the calling thread's own. Returns true.
WARPCHECK_API bool use_per_thread_default_stream();

}  // namespace cuda
}  // namespace warpcheck
