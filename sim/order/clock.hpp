#pragma once

#include <boost/smart_ptr/intrusive_ptr.hpp>

#include <atomic>
#include <cstdint>

namespace warpcheck::sim {

/// A vector clock: for each key, the time below which its events are known. Immutable and structurally shared (a
/// big-endian Patricia tree), so that a copy is free and a join costs only the parts in which two clocks differ.
class Clock {
 public:
  using Key = std::uint64_t;
  using Time = std::uint32_t;

  Clock() = default;

  [[nodiscard]] Time at(Key key) const;
  [[nodiscard]] bool empty() const { return !root_; }
  /// Identity, not equality: a join that adds nothing returns the same tree.
  [[nodiscard]] bool is(const Clock& other) const { return root_ == other.root_; }

  void raise(Key key, Time time);
  void join(const Clock& other) {
    if (other.root_ && root_ != other.root_) root_ = merge(root_, other.root_);
  }

 private:
  struct Node;
  using Tree = boost::intrusive_ptr<const Node>;

  struct Node {
    Key prefix;  ///< a leaf's key; for a branch, the bits above `bit`
    Key bit;     ///< 0 in a leaf
    Tree zero, one;
    Time time;
    mutable std::atomic<std::uint32_t> references{0};

    friend void intrusive_ptr_add_ref(const Node* node) { node->references.fetch_add(1, std::memory_order_relaxed); }
    friend void intrusive_ptr_release(const Node* node) {
      if (node->references.fetch_sub(1, std::memory_order_acq_rel) == 1) delete node;
    }
  };

  static Tree merge(const Tree& left, const Tree& right);
  static Tree with_children(const Tree& branch, Tree zero, Tree one);

  Tree root_;
};

}  // namespace warpcheck::sim
