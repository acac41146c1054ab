// Copies, fills and frees: operations that touch whole ranges.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "sim/memory/arena.hpp"
#include "sim/order/site.hpp"
#include "sim/runtime/operation.hpp"

namespace warpcheck::sim {

class Simulator;

struct Touch {
  const void* begin;
  std::size_t size;
  bool writes;
};

/// Issues `work`, which touches these ranges and no other simulated memory. Ranges outside the arena are ignored.
void issue_transfer(Simulator& simulator, StreamId stream, std::string name, const CallStack& where,
                    std::vector<Touch> touches, std::function<void()> work);

/// Issues the free of the allocation that starts at `address`.
void issue_free(Simulator& simulator, StreamId stream, std::string name, const CallStack& where, const void* address);

/// Transfers that have left no records in the shadow, because so far every later task has been ordered after them.
class LazyTransfers {
 public:
  void add(std::shared_ptr<const Task> task, std::vector<Touch> touches);
  /// Writes the records of those that do not precede the task.
  void record_those_beside(const Task& task);

 private:
  struct Entry {
    std::shared_ptr<const Task> task;
    std::vector<Touch> touches;
  };
  std::deque<Entry> entries_;
};

}  // namespace warpcheck::sim
