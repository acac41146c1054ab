#pragma once

#include <boost/smart_ptr/intrusive_ptr.hpp>

#include <atomic>
#include <cstdint>
#include <span>
#include <utility>

#include "sim/platform/small_objects.hpp"

namespace warpcheck::sim {

/// A vector clock: for each key, the time below which its events are known. Immutable and structurally shared (a
/// big-endian Patricia tree), so that a copy is free and a join costs only the parts in which two clocks differ.
///
/// A clock that passes from thread to thread gains a key or two each time, and is asked mostly about the newest. So
/// those are chained in front of the tree, and go into it only when it is searched.
class Clock {
 public:
  using Key = std::uint64_t;
  using Time = std::uint32_t;

  Clock() = default;

  [[nodiscard]] Time at(Key key) const;
  [[nodiscard]] bool empty() const { return !root_; }
  /// Identity, not equality: a false proves nothing.
  [[nodiscard]] bool is(const Clock& other) const { return root_ == other.root_; }

  /// Whether one of the newest few keys meets the condition. It is quick, and a `false` proves nothing.
  template <class Condition>
  [[nodiscard]] bool newly_has(Condition condition) const {
    const Node* link = root_.get();
    for (unsigned count = 0; count < kNewest && link != nullptr && link->links > 0; ++count, link = link->zero.get()) {
      if (condition(link->prefix, link->time)) return true;
    }
    return false;
  }

  void raise(Key key, Time time);
  /// The same, for a key that is most likely new.
  void extend(Key key, Time time);
  /// The same, for a time that is later than any that the clock has for the key. It reads no older link.
  void append(Key key, Time time);
  /// After this, extending it with one key again and again leaves it the same size.
  void flatten() { root_ = flattened(root_.get()); }
  /// Keeps its nodes for ever, so that the many cores that will share them need not count references.
  void pin() const;
  void join(const Clock& other) {
    if (other.root_ && root_ != other.root_) join_different(other);
  }

 private:
  struct Node;
  using Tree = boost::intrusive_ptr<const Node>;

  static constexpr unsigned kNewest = 4;

  /// A leaf, a branch, or a link of a chain.
  struct Node {
    static constexpr std::uint32_t kPinned = 1U << 31U;

    Key prefix;  ///< a leaf's or a link's key; for a branch, the bits above `bit`
    Key bit;     ///< 0 but in a branch
    Tree zero;   ///< in a link, the rest of the clock
    Tree one;

    Time time;
    std::uint32_t links = 0;  ///< from here to the tree in which the chain ends
    const Node* end_of_chain = nullptr;

    mutable std::atomic<std::uint32_t> references{0};
    /// Of a link, the same clock as a tree, once that has been needed.
    mutable std::atomic<const Node*> flat{nullptr};

    static void* operator new(std::size_t /*size*/) {
      static_assert(sizeof(Node) <= kSmallObjectSize);
      return allocate_small_object();
    }
    static void operator delete(void* node) { free_small_object(node); }

    [[nodiscard]] const Node* tree() const { return links > 0 ? end_of_chain : this; }
    static void destroy(const Node* node);
    friend void intrusive_ptr_add_ref(const Node* node) {
      if (node->references.load(std::memory_order_relaxed) < kPinned)
        node->references.fetch_add(1, std::memory_order_relaxed);
    }
    friend void intrusive_ptr_release(const Node* node) {
      if (node->references.load(std::memory_order_relaxed) < kPinned &&
          node->references.fetch_sub(1, std::memory_order_acq_rel) == 1)
        destroy(node);
    }
  };

  void join_different(const Clock& other);

  static const Node* flattened(const Node* node);
  /// For trees. Unlike `merge`, it writes nothing that other cores read.
  static bool includes(const Node* whole, const Node* part);
  static Tree merge(const Tree& left, const Tree& right);
  static Tree with_children(const Tree& branch, Tree zero, Tree one);
  static Tree tree_of(std::span<const std::pair<Key, Time>> sorted);

  Tree root_;
};

}  // namespace warpcheck::sim
