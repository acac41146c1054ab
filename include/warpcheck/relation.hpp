// Sets of events and relations between them, in which axioms are written.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace warpcheck {

inline constexpr std::size_t max_events = 128;

/// One bit for each event of an execution.
using event_set = __uint128_t;

constexpr event_set only(std::size_t event) { return event_set{1} << event; }
constexpr bool has(event_set events, std::size_t event) { return (events & only(event)) != 0; }

constexpr std::size_t first_of(event_set events) {
  const auto low = static_cast<std::uint64_t>(events);
  return low != 0 ? __builtin_ctzll(low) : 64 + __builtin_ctzll(static_cast<std::uint64_t>(events >> 64U));
}

template <class Visit>
void for_each(event_set events, Visit visit) {
  for (; events != 0; events &= events - 1) visit(first_of(events));
}

/// `a | b` is the union, `a & b` the intersection, `a - b` the difference, and `a * b` is a step of `a` and then one of
/// `b`. A set on either side of `*` keeps the pairs that start, or end, in it.
class relation {
 public:
  relation() : size_(0) {}
  explicit relation(std::size_t size) : size_(size) { std::fill_n(rows_.begin(), size, 0); }
  // Only the rows in use are ever touched.
  relation(const relation& other) : size_(other.size_) { std::copy_n(other.rows_.begin(), size_, rows_.begin()); }
  relation& operator=(const relation& other) {
    if (this != &other) std::copy_n(other.rows_.begin(), size_ = other.size_, rows_.begin());
    return *this;
  }
  ~relation() = default;

  [[nodiscard]] std::size_t size() const { return size_; }
  /// The events that this one is related to.
  event_set operator[](std::size_t from) const { return rows_[from]; }
  event_set& operator[](std::size_t from) { return rows_[from]; }
  [[nodiscard]] bool holds(std::size_t from, std::size_t to) const { return has(rows_[from], to); }

  /// The relation whose row for each event is what `row` gives.
  template <class Row>
  static relation of(std::size_t size, Row row) {
    relation result;
    for (; result.size_ < size; ++result.size_) result.rows_[result.size_] = row(result.size_);
    return result;
  }

  [[nodiscard]] event_set image(event_set from) const {
    event_set reached = 0;
    for_each(from, [&](std::size_t event) { reached |= rows_[event]; });
    return reached;
  }

  [[nodiscard]] relation inverse() const {
    relation result(size_);
    for (std::size_t from = 0; from < size_; ++from)
      for_each(rows_[from], [&](std::size_t to) { result[to] |= only(from); });
    return result;
  }
  /// No step or one.
  [[nodiscard]] relation optional() const {
    return of(size_, [&](std::size_t from) { return rows_[from] | only(from); });
  }
  /// One step or more.
  [[nodiscard]] relation closure() const {
    relation result = *this;
    // Most pairs point to later events, whose rows are then already complete.
    for (std::size_t from = size_; from-- > 0;) {
      event_set& row = result[from];
      for (event_set followed = only(from); (row & ~followed) != 0;) {
        const std::size_t via = first_of(row & ~followed);
        followed |= only(via) | (via > from ? result[via] : 0);
        row |= result[via];
      }
    }
    return result;
  }

  friend relation operator|(const relation& a, const relation& b) {
    return of(a.size_, [&](std::size_t from) { return a[from] | b[from]; });
  }
  friend relation operator&(const relation& a, const relation& b) {
    return of(a.size_, [&](std::size_t from) { return a[from] & b[from]; });
  }
  friend relation operator-(const relation& a, const relation& b) {
    return of(a.size_, [&](std::size_t from) { return a[from] & ~b[from]; });
  }
  friend relation operator*(const relation& a, const relation& b) {
    return of(a.size_, [&](std::size_t from) { return b.image(a[from]); });
  }
  friend relation operator*(event_set starts, const relation& a) {
    return of(a.size_, [&](std::size_t from) { return has(starts, from) ? a[from] : 0; });
  }
  friend relation operator*(const relation& a, event_set ends) {
    return of(a.size_, [&](std::size_t from) { return a[from] & ends; });
  }

 private:
  std::size_t size_;
  std::array<event_set, max_events> rows_;
};

}  // namespace warpcheck
