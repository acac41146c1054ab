#pragma once

#include <warpcheck/atomic.hpp>
#include <warpcheck/device_options.hpp>
#include <warpcheck/report.hpp>
#include <warpcheck/thread.hpp>

#include <atomic>
#include <limits>
#include <map>
#include <new>
#include <stdexcept>
#include <utility>
#include <vector>

namespace warpcheck {
namespace detail {

template <class T>
struct plain_type {
  static_assert(std::is_trivially_copyable_v<T>, "a buffer's elements are copied as bytes");
  using type = T;
};
template <class T, memory_order Order, scope Scope>
struct plain_type<atomic<T, Order, Scope>> : plain_type<T> {};
template <class T>
struct plain_type<std::atomic<T>> : plain_type<T> {};

template <class Kernel>
struct kernel_body {
  WARPCHECK_PRIMITIVE void operator()() { kernel(thread()); }
  Kernel kernel;
};

}  // namespace detail

/// The size of a grid or a block: one number, or two or three in braces.
class extent {
 public:
  template <class X, class Y = unsigned, class Z = unsigned, class = std::enable_if_t<std::is_integral_v<X>>>
  extent(X x, Y y = 1, Z z = 1) : shape_{narrow(x), narrow(y), narrow(z)} {}

  [[nodiscard]] index3 shape() const { return shape_; }

 private:
  template <class Number>
  static unsigned narrow(Number size) {
    if (static_cast<std::uint64_t>(size) > std::numeric_limits<unsigned>::max()) {
      throw std::invalid_argument("warpcheck: a grid or a block cannot have the size " + std::to_string(size));
    }
    return static_cast<unsigned>(size);
  }

  index3 shape_;
};

/// Device memory. Kernels capture `data()`; the host uses `read` and `write`.
template <class T>
class buffer {
 public:
  /// `T` itself, or for an atomic type the value that it holds.
  using plain_type = typename detail::plain_type<T>::type;

  buffer(buffer&& other) noexcept : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  buffer& operator=(buffer&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  buffer(const buffer&) = delete;
  buffer& operator=(const buffer&) = delete;
  ~buffer() { detail::release(data_); }

  [[nodiscard]] T* data() const { return static_cast<T*>(data_); }
  [[nodiscard]] plain_type* plain() const { return static_cast<plain_type*>(data_); }
  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] std::vector<plain_type> read() const {
    std::vector<plain_type> values(size_);
    detail::copy(values.data(), data_, size_ * sizeof(T));
    return values;
  }

  /// Overwrites the start of the buffer. Throws std::length_error if the values do not fit.
  void write(const std::vector<plain_type>& values) {
    if (values.size() > size_) throw std::length_error("warpcheck: more values than the buffer holds");
    detail::copy(data_, values.data(), values.size() * sizeof(T));
  }

 private:
  friend class device;
  explicit buffer(std::size_t size) : size_(size) {
    if (size > std::numeric_limits<std::size_t>::max() / sizeof(T)) throw std::bad_alloc();
    data_ = detail::allocate(size * sizeof(T));
  }

  void* data_ = nullptr;
  std::size_t size_;
};

template <class Outcome>
struct exploration {
  /// Each outcome, with the events of one execution that leads to it.
  std::map<Outcome, std::vector<std::string>> outcomes;
  /// It has a gap if outcomes may be missing.
  warpcheck::report report;
};

class device {
 public:
  /// Throws std::invalid_argument for an unknown model or profile.
  explicit device(device_options options = {}) : options_(std::move(options)) { detail::validate(options_); }

  template <class T>
  [[nodiscard]] buffer<T> uninitialized(std::size_t size) const {
    return buffer<T>(size);
  }

  template <class T>
  [[nodiscard]] buffer<T> zeros(std::size_t size) const {
    buffer<T> made(size);
    detail::clear(made.data(), size * sizeof(T));
    return made;
  }

  template <class T>
  [[nodiscard]] buffer<T> upload(const std::vector<T>& values) const {
    buffer<T> made(values.size());
    made.write(values);
    return made;
  }

  /// Runs `kernel(thread)` on every thread of the grid, and waits. Throws std::invalid_argument for an illegal launch.
  template <class Kernel>
  report launch(extent grid, extent block, std::size_t dynamic_shared_bytes, const Kernel& kernel) const {
    return detail::launch(options_, grid.shape(), block.shape(), dynamic_shared_bytes,
                          detail::kernel_body<Kernel>{kernel});
  }

  template <class Kernel>
  report launch(extent grid, extent block, const Kernel& kernel) const {
    return launch(grid, block, 0, kernel);
  }

  /// Finds every state that the model lets a small launch leave, and calls `observe()` with each in device memory.
  template <class Kernel, class Observe>
  auto explore(extent grid, extent block, const Kernel& kernel, Observe observe) const {
    using outcome = decltype(observe());
    std::map<outcome, std::vector<std::string>> outcomes;
    report found = detail::explore(options_, grid.shape(), block.shape(), detail::kernel_body<Kernel>{kernel},
                                   [&](const auto& witness) {
                                     const auto [entry, is_new] = outcomes.try_emplace(observe());
                                     if (is_new) entry->second = witness();
                                   });
    return exploration<outcome>{std::move(outcomes), std::move(found)};
  }

 private:
  device_options options_;
};

}  // namespace warpcheck
