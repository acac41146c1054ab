// Ranges, items and groups. A launch is always one-dimensional here; these map it to SYCL's row-major indices.
#pragma once

#include <warpcheck/detail/sim_backend.hpp>

#include "atomics.hpp"

namespace sycl {

using std::size_t;

template <int Dimensions>
class coordinates {
 public:
  coordinates() = default;
  template <class... Numbers, class = std::enable_if_t<sizeof...(Numbers) == Dimensions &&
                                                       (std::is_convertible_v<Numbers, size_t> && ...)>>
  coordinates(Numbers... numbers) : values_{static_cast<size_t>(numbers)...} {}

  size_t get(int dimension) const { return values_[dimension]; }
  size_t operator[](int dimension) const { return values_[dimension]; }
  size_t& operator[](int dimension) { return values_[dimension]; }

 private:
  size_t values_[Dimensions]{};
};

/// Only what has one dimension converts to a number.
struct no_conversion {};
template <int Dimensions>
using number_if_flat = std::conditional_t<Dimensions == 1, size_t, no_conversion>;

template <int Dimensions = 1>
class id : public coordinates<Dimensions> {
 public:
  using coordinates<Dimensions>::coordinates;
  operator number_if_flat<Dimensions>() const { return this->get(0); }
};
template <class... Numbers>
id(Numbers...) -> id<sizeof...(Numbers)>;

template <int Dimensions = 1>
class range : public coordinates<Dimensions> {
 public:
  using coordinates<Dimensions>::coordinates;

  size_t size() const {
    size_t product = 1;
    for (int dimension = 0; dimension < Dimensions; ++dimension) product *= this->get(dimension);
    return product;
  }
  id<Dimensions> id_of(size_t linear) const {
    id<Dimensions> place;
    for (int dimension = Dimensions - 1; dimension > 0; linear /= this->get(dimension--))
      place[dimension] = linear % this->get(dimension);
    place[0] = linear;
    return place;
  }
  size_t linear(const id<Dimensions>& place) const {
    size_t number = 0;
    for (int dimension = 0; dimension < Dimensions; ++dimension)
      number = number * this->get(dimension) + place[dimension];
    return number;
  }
};
template <class... Numbers>
range(Numbers...) -> range<sizeof...(Numbers)>;

template <int Dimensions = 1>
class nd_range {
 public:
  nd_range(range<Dimensions> global, range<Dimensions> local) : global_(global), local_(local) {}

  range<Dimensions> get_global_range() const { return global_; }
  range<Dimensions> get_local_range() const { return local_; }
  range<Dimensions> get_group_range() const {
    range<Dimensions> groups;
    for (int dimension = 0; dimension < Dimensions; ++dimension)
      groups[dimension] = global_[dimension] / local_[dimension];
    return groups;
  }

 private:
  range<Dimensions> global_, local_;
};
nd_range(size_t, size_t) -> nd_range<1>;

template <int Dimensions = 1, bool = true>
class item {
 public:
  item(range<Dimensions> all, size_t linear) : all_(all), linear_(linear) {}

  id<Dimensions> get_id() const { return all_.id_of(linear_); }
  size_t get_id(int dimension) const { return get_id()[dimension]; }
  size_t operator[](int dimension) const { return get_id(dimension); }
  size_t get_linear_id() const { return linear_; }
  range<Dimensions> get_range() const { return all_; }
  size_t get_range(int dimension) const { return all_[dimension]; }
  operator id<Dimensions>() const { return get_id(); }
  operator number_if_flat<Dimensions>() const { return linear_; }

 private:
  range<Dimensions> all_;
  size_t linear_;
};

/// Each getter of a whole index or range also comes in a form for one dimension.
#define WARPCHECK_GETTER(Type, name, value)       \
  Type<Dimensions> name() const { return value; } \
  size_t name(int dimension) const { return name()[dimension]; }

template <int Dimensions = 1>
class group {
 public:
  explicit group(nd_range<Dimensions> all) : all_(all) {}

  WARPCHECK_GETTER(range, get_local_range, all_.get_local_range())
  WARPCHECK_GETTER(range, get_group_range, all_.get_group_range())
  WARPCHECK_GETTER(id, get_local_id, get_local_range().id_of(get_local_linear_id()))
  WARPCHECK_GETTER(id, get_group_id, get_group_range().id_of(get_group_linear_id()))
  size_t operator[](int dimension) const { return get_group_id(dimension); }
  size_t get_local_linear_id() const { return warpcheck::detail::thread_index().x; }
  size_t get_group_linear_id() const { return warpcheck::detail::block_index().x; }
  size_t get_local_linear_range() const { return get_local_range().size(); }
  bool leader() const { return get_local_linear_id() == 0; }

 protected:
  nd_range<Dimensions> all_;
};

class sub_group {
 public:
  unsigned get_local_linear_id() const { return warpcheck::detail::thread_index().x % warpcheck::detail::warp_size(); }
  unsigned get_group_linear_id() const { return warpcheck::detail::thread_index().x / warpcheck::detail::warp_size(); }
  unsigned get_local_linear_range() const {
    const unsigned left = warpcheck::detail::block_shape().x - get_group_linear_id() * warpcheck::detail::warp_size();
    return left < warpcheck::detail::warp_size() ? left : warpcheck::detail::warp_size();
  }
  id<1> get_local_id() const { return get_local_linear_id(); }
  id<1> get_group_id() const { return get_group_linear_id(); }
  range<1> get_local_range() const { return get_local_linear_range(); }
  range<1> get_max_local_range() const { return warpcheck::detail::warp_size(); }
  bool leader() const { return get_local_linear_id() == 0; }
};

template <int Dimensions = 1>
class nd_item : public group<Dimensions> {
 public:
  using group<Dimensions>::group;

  WARPCHECK_GETTER(range, get_global_range, this->all_.get_global_range())
  WARPCHECK_GETTER(id, get_global_id, global_id())
  size_t get_global_linear_id() const { return get_global_range().linear(get_global_id()); }
  nd_range<Dimensions> get_nd_range() const { return this->all_; }
  group<Dimensions> get_group() const { return *this; }
  size_t get_group(int dimension) const { return this->get_group_id(dimension); }
  sub_group get_sub_group() const { return {}; }
  WARPCHECK_INLINE void barrier(access::fence_space = access::fence_space::global_and_local) const {
    warpcheck::detail::block_barrier();
  }

 private:
  id<Dimensions> global_id() const {
    id<Dimensions> place = this->get_local_id();
    for (int dimension = 0; dimension < Dimensions; ++dimension)
      place[dimension] += this->get_group_id(dimension) * this->get_local_range(dimension);
    return place;
  }
};
#undef WARPCHECK_GETTER

/// A wider scope makes the barrier a fence for the threads beyond the group.
template <class Group>
WARPCHECK_INLINE void group_barrier(const Group& /*group*/, memory_scope scope = memory_scope::sub_group) {
  constexpr bool is_sub_group = std::is_same_v<Group, sub_group>;
  const bool fences = scope > (is_sub_group ? memory_scope::sub_group : memory_scope::work_group);
  if (fences) atomic_fence(memory_order::acq_rel, scope);
  is_sub_group ? warpcheck::detail::warp_barrier(~warpcheck::abi::lane_mask{0}) : warpcheck::detail::block_barrier();
  if (fences) atomic_fence(memory_order::acq_rel, scope);
}

}  // namespace sycl
