// Load buffering. When every thread waits to read a write that does not exist yet, one may go ahead on the promise
// that another will make it. Only values that a thread could go on to write are promised, and only a reader that could
// then write something which does not depend on the promise goes ahead: anything else would be thin air.
#pragma once

#include <map>
#include <set>

#include "sim/explore/graph.hpp"

namespace warpcheck::explore {

struct Promise {
  unsigned thread;
  Value value;
  auto operator<=>(const Promise&) const = default;
};

class PromiseFinder {
 public:
  explicit PromiseFinder(Program& program) : program_(&program) {}

  /// `next` holds each thread's next step. Null if there are too many ways ahead to look down.
  const std::set<Promise>* find(const Graph& graph, std::span<const Node* const> next);

 private:
  using Values = std::map<Location, std::set<Value>>;
  struct Ahead {
    std::set<const Node*> reads;
    std::set<const Node*> writes;
  };

  bool look_ahead(const Node& node, Values& values, Ahead& ahead, std::size_t depth, std::size_t& budget);
  std::optional<std::set<Promise>> work_out(Values values, std::span<const Node* const> next);

  Program* program_;
  bool has_given_up_ = false;

  std::map<std::vector<std::uint64_t>, std::optional<std::set<Promise>>> known_;
  std::vector<std::uint64_t> key_;
};

}  // namespace warpcheck::explore
