#include "sim/order/clock.hpp"

#include <algorithm>
#include <bit>
#include <boost/container/small_vector.hpp>
#include <tuple>
#include <utility>

namespace warpcheck::sim {
namespace {

/// It bounds what a few threads that pass one lock round for ever can pile up.
constexpr std::uint32_t kLongestChain = 4096;

constexpr Clock::Key bits_above(Clock::Key key, Clock::Key bit) { return key & ~(bit | (bit - 1)); }

}  // namespace

Clock::Time Clock::at(Key key) const {
  const Node* node = flattened(root_.get());
  if (node == nullptr) return 0;
  while (node->bit != 0) node = ((key & node->bit) != 0 ? node->one : node->zero).get();
  return node->prefix == key ? node->time : 0;
}

void Clock::raise(Key key, Time time) {
  if (at(key) < time) root_ = merge(flattened(root_.get()), new Node{key, 0, nullptr, nullptr, time});
}

void Clock::extend(Key key, Time time) {
  if (time != 0 && !newly_has([&](Key known, Time until) { return known == key && until >= time; })) append(key, time);
}

void Clock::append(Key key, Time time) {
  if (!root_) {
    raise(key, time);
    return;
  }
  if (root_->links == kLongestChain) flatten();
  if (root_->links == 1 && root_->prefix == key) root_ = Tree(root_->zero);
  root_ = new Node{key, 0, root_, nullptr, time, root_->links + 1, root_->tree()};
}

void Clock::pin() const {
  const auto pin_all = [](const Node* node, const auto& recurse) -> void {
    if (node == nullptr || node->references.fetch_or(Node::kPinned) >= Node::kPinned) return;
    recurse(node->zero.get(), recurse);
    recurse(node->one.get(), recurse);
  };
  pin_all(root_.get(), pin_all);
}

void Clock::Node::destroy(const Node* node) {
  // A chain is too long to free by recursion.
  for (Tree rest; node != nullptr;) {
    const Tree flat(node->flat.load(std::memory_order_relaxed), false);
    rest = node->links > 0 ? node->zero : nullptr;
    delete node;
    node = rest && rest->references.load(std::memory_order_acquire) == 1 ? rest.detach() : nullptr;
  }
}

void Clock::join_different(const Clock& other) {
  if (!root_) {
    root_ = other.root_;
    return;
  }

  // Plain pointers, since each count of references is a write to a line that other cores hold.
  const bool is_shorter = root_->links < other.root_->links;
  const Node* shorter = (is_shorter ? root_ : other.root_).get();
  const Node* longer = (is_shorter ? other.root_ : root_).get();

  // Often one chain goes on from the other.
  constexpr std::uint32_t kSearchDepth = 16;
  const auto goes_on = [&] {
    if (longer->links - shorter->links > kSearchDepth) return false;
    const Node* link = longer;
    while (link->links > shorter->links) link = link->zero.get();
    return link == shorter;
  };
  if (longer->tree() == shorter->tree() && (shorter->links == 0 || goes_on())) {
    if (is_shorter) root_ = longer;
    return;
  }
  if (longer->links > 0 && shorter->links <= kNewest) {
    const bool adds_links = includes(longer->tree(), shorter->tree());
    if (adds_links || (longer->links <= kNewest && includes(shorter->tree(), longer->tree()))) {
      if (!adds_links) std::swap(shorter, longer);
      Clock joined;
      joined.root_ = longer;
      for (const Node* link = shorter; link->links > 0; link = link->zero.get())
        joined.extend(link->prefix, link->time);
      *this = std::move(joined);
      return;
    }
  }
  root_ = merge(flattened(root_.get()), flattened(other.root_.get()));
}

const Clock::Node* Clock::flattened(const Node* node) {
  if (node == nullptr || node->links == 0) return node;
  boost::container::small_vector<std::pair<Key, Time>, 16> entries;
  const Node* rest = node;
  for (; rest->links > 0 && rest->flat.load(std::memory_order_acquire) == nullptr; rest = rest->zero.get())
    entries.emplace_back(rest->prefix, rest->time);
  if (rest->links > 0) rest = rest->flat.load(std::memory_order_acquire);
  if (entries.empty()) return rest;

  std::ranges::sort(entries);
  Tree made = merge(rest, tree_of({entries.data(), entries.size()}));
  const Node* known = nullptr;
  return node->flat.compare_exchange_strong(known, made.get(), std::memory_order_acq_rel) ? made.detach() : known;
}

Clock::Tree Clock::tree_of(std::span<const std::pair<Key, Time>> sorted) {
  const auto [key, time] = sorted.back();
  const Key bit = std::bit_floor(sorted.front().first ^ key);
  if (bit == 0) return new Node{key, 0, nullptr, nullptr, time};
  const auto ones = std::ranges::partition_point(sorted, [&](const auto& entry) { return (entry.first & bit) == 0; });
  return new Node{bits_above(key, bit), bit, tree_of({sorted.begin(), ones}), tree_of({ones, sorted.end()}), 0};
}

bool Clock::includes(const Node* whole, const Node* part) {
  while (whole->bit > part->bit && bits_above(part->prefix, whole->bit) == whole->prefix)
    whole = ((part->prefix & whole->bit) != 0 ? whole->one : whole->zero).get();
  if (whole == part) return true;
  if (whole->bit != part->bit || whole->prefix != part->prefix) return false;
  if (whole->bit == 0) return whole->time >= part->time;
  return includes(whole->zero.get(), part->zero.get()) && includes(whole->one.get(), part->one.get());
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
