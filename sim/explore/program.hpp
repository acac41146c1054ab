// What the explorer searches: threads whose steps depend only on the values that they read.
#pragma once

#include <warpcheck/memory_order.hpp>
#include <warpcheck/relation.hpp>

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/platform/spin.hpp"

namespace warpcheck::explore {

using Location = std::uint64_t;
using Value = std::uint64_t;
using ThreadSet = std::uint64_t;

inline constexpr std::size_t kMaxThreads = 64;

struct Step {
  enum class Kind : std::uint8_t {
    read,
    write,
    fence,
    arrive,   ///< at a barrier, without waiting
    barrier,  ///< arrives and waits
    end,
    spin,  ///< its last `value` reads changed nothing, and it is about to make them again
    fail   ///< it does something that cannot be explored
  };

  Kind kind = Kind::end;
  Location location = 0;  ///< or the number of a barrier
  Value value = 0;        ///< of a write
  memory_order order = memory_order::relaxed;
  scope reach = scope::system;
  bool is_strong = false;
  bool is_update = false;         ///< it is the read or the write of one
  bool is_reduction = false;      ///< it is the write of an update whose result is not used
  std::optional<Value> expected;  ///< of a compare-and-swap
  memory_order order_on_failure = memory_order::relaxed;
  event_set sources = 0;     ///< of a write, the reads that it depends on by syntax, numbered within the thread
  std::uint64_t origin = 0;  ///< its place in the source, as the program counts places
  /// At the end, what the thread leaves apart from memory; for a failure, the cause.
  std::string text;
};

struct Placement {
  unsigned device = 0;
  std::uint64_t block = 0;
  unsigned warp = 0;
};

/// A step, and the steps that led to it.
struct Node {
  Step step;
  unsigned thread = 0;
  const Node* parent = nullptr;
  Value input = 0;  ///< what the parent read, if it is a read

  mutable sim::SpinLock lock;
  mutable std::vector<std::unique_ptr<Node>> children;

  /// The values that the thread has read before this step.
  [[nodiscard]] std::vector<Value> inputs() const;
};

class Program {
 public:
  Program() = default;
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  virtual ~Program() = default;

  [[nodiscard]] virtual std::vector<Placement> threads() const = 0;
  /// The thread's steps, if it reads these values: up to its end, or to the first read that has none.
  virtual std::vector<Step> run(unsigned thread, std::span<const Value> inputs) = 0;
  virtual Value initial_value(Location location) = 0;
  /// The threads that take part in a barrier, unless they have ended.
  [[nodiscard]] virtual ThreadSet members_of(unsigned thread, Location barrier) const = 0;
  /// Whether the read decides the write's address, value or existence. By default it does if a run in which it reads
  /// another value changes or removes the write.
  virtual bool depends(const Node& write, const Node& read);

  /// Such as "x", and "P0 at line 4".
  [[nodiscard]] virtual std::string name_of(Location location) const = 0;
  [[nodiscard]] virtual std::string describe(const Node& node) const = 0;
  [[nodiscard]] virtual std::string format(Location /*location*/, Value value) const {
    return std::to_string(static_cast<std::int64_t>(value));
  }

  // These remember what they find, and may be called from several threads at once.
  const Node& first_step(unsigned thread);
  const Node& step_after(const Node& node, Value input = 0);
  Value initial(Location location);

 private:
  /// Runs the thread on from `node`, or from its start.
  std::unique_ptr<Node> grow(unsigned thread, const Node* node, Value input);

  std::mutex mutex_;
  std::vector<std::unique_ptr<Node>> roots_ = std::vector<std::unique_ptr<Node>>(kMaxThreads);
};

}  // namespace warpcheck::explore
