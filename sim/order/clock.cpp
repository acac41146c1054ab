#include "sim/order/clock.hpp"

#include <bit>
#include <tuple>
#include <utility>

namespace warpcheck::sim {
namespace {

constexpr Clock::Key bits_above(Clock::Key key, Clock::Key bit) { return key & ~(bit | (bit - 1)); }

}  // namespace

Clock::Time Clock::at(Key key) const {
  const Node* node = root_.get();
  if (node == nullptr) return 0;
  while (node->bit != 0) node = ((key & node->bit) != 0 ? node->one : node->zero).get();
  return node->prefix == key ? node->time : 0;
}

void Clock::raise(Key key, Time time) {
  if (at(key) < time) root_ = merge(root_, new Node{key, 0, nullptr, nullptr, time});
}

Clock::Tree Clock::with_children(const Tree& branch, Tree zero, Tree one) {
  if (zero == branch->zero && one == branch->one) return branch;
  return new Node{branch->prefix, branch->bit, std::move(zero), std::move(one), 0};
}

Clock::Tree Clock::merge(const Tree& left, const Tree& right) {
  if (!left) return right;
  if (left == right) return left;
  if (left->bit == right->bit && left->prefix == right->prefix) {
    if (left->bit == 0) return left->time >= right->time ? left : right;
    Tree zero = merge(left->zero, right->zero);
    Tree one = merge(left->one, right->one);
    const bool only_right_fits = zero == right->zero && one == right->one;
    return only_right_fits ? right : with_children(left, std::move(zero), std::move(one));
  }
  const auto& [wide, narrow] = left->bit >= right->bit ? std::tie(left, right) : std::tie(right, left);
  if (wide->bit > narrow->bit && bits_above(narrow->prefix, wide->bit) == wide->prefix) {
    return (narrow->prefix & wide->bit) != 0 ? with_children(wide, wide->zero, merge(wide->one, narrow))
                                             : with_children(wide, merge(wide->zero, narrow), wide->one);
  }
  const Key bit = std::bit_floor(left->prefix ^ right->prefix);
  const bool left_is_one = (left->prefix & bit) != 0;
  return new Node{bits_above(left->prefix, bit), bit, left_is_one ? right : left, left_is_one ? left : right, 0};
}

}  // namespace warpcheck::sim
