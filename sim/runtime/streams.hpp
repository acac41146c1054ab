// Streams, and the host as one more thread beside them.
//
// An operation runs as soon as it is issued, on the caller's thread. Clocks, not timing, say what it is ordered with.
// A launch whose threads all wait is put aside, and resumed when the host polls or waits.
#pragma once

#include <list>
#include <map>

#include "sim/runtime/operation.hpp"

namespace warpcheck::sim {

class Streams {
 public:
  static constexpr StreamId kHost = 0;
  static constexpr StreamId kDefault = 1;

  Streams();

  /// A blocking stream and the default stream wait for each other.
  StreamId create(bool blocking);
  /// Its work goes on.
  void destroy(StreamId stream);
  [[nodiscard]] bool exists(StreamId stream) const { return streams_.contains(stream); }
  [[nodiscard]] bool is_idle() const { return pending_.empty(); }

  void issue(StreamId stream, std::unique_ptr<Operation> operation);
  /// Everything that the next operation in the stream would follow.
  Clock capture(StreamId stream);
  [[nodiscard]] Clock capture_all() const;
  void make_wait(StreamId stream, const Clock& event);

  /// Blocks the host until the operations are done, and orders it after them.
  void host_wait(const Clock& event);
  /// As `host_wait` if the operations are done after one more turn; otherwise false.
  bool host_query(const Clock& event);
  /// Gives waiting operations one more turn. True if any advanced.
  bool poll();
  /// The host is stuck too: ends operations that can never finish.
  void resolve_wait();

  [[nodiscard]] const Clock& host_clock() const { return host_clock_; }
  /// Adds what the host did and learned since its last call to what it is known to follow.
  void extend_host_clock(const Clock& clock) { host_clock_.join(clock); }

 private:
  struct Stream {
    Clock clock;
    Time next_position = 0;
    bool blocking = true;
  };
  using Pending = std::list<std::unique_ptr<Operation>>;

  [[nodiscard]] bool is_pending(const Clock& event, Pending::const_iterator end) const;
  void add_learned(Clock& clock) const;
  Pending::iterator complete(Pending::iterator operation);

  std::map<StreamId, Stream> streams_;
  StreamId next_stream_ = kDefault + 1;
  Clock host_clock_;
  Clock default_work_;  ///< what blocking streams wait for
  Clock destroyed_;
  Pending pending_;
  bool is_polling_ = false;
  std::vector<std::pair<std::shared_ptr<const Task>, Clock>> learned_;
};

}  // namespace warpcheck::sim
