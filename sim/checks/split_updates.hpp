// A split update is an atomic load of a cell, then an update of it by the same thread that ignores what it finds.
#pragma once

#include <array>
#include <mutex>
#include <optional>
#include <vector>

#include "sim/checks/finding_log.hpp"
#include "sim/memory/arena.hpp"

namespace warpcheck::sim {

/// An atomic or volatile load that the thread has not yet followed with an update.
struct OpenLoad {
  Offset offset = 0;
  std::uint64_t value = 0;
  Time phase = 0;
  SiteId site = 0;
  Time time = 0;
  std::uint32_t version = 0;  ///< of the word
};

struct SplitUpdate {
  ThreadId thread;
  OpenLoad load;
  SiteId update;
  std::uint64_t found;  ///< differs from the loaded value if another thread's update landed in between
  abi::number type;
  bool spans_barrier;

  [[nodiscard]] bool was_overtaken() const { return found != load.value; }
};

/// The split updates of one execution of a launch.
class SplitUpdates {
 public:
  /// Whether a thread that is about to complete a split update should let another overtake it first. If so, it must
  /// call `stop_waiting` afterwards.
  bool start_waiting(SiteId load, SiteId update, Offset offset);
  void stop_waiting(Offset offset);

  [[nodiscard]] bool is_full() const { return is_full_.load(std::memory_order_relaxed); }
  void add(const std::vector<SplitUpdate>& updates);
  [[nodiscard]] const std::vector<SplitUpdate>& all() const { return updates_; }

  /// The overtaken update that explains a race between one of these pairs of threads, and the other thread's.
  [[nodiscard]] std::optional<std::pair<SplitUpdate, SplitUpdate>> explain(
      const std::vector<std::pair<ThreadId, ThreadId>>& pairs) const;

 private:
  mutable std::mutex mutex_;
  std::array<std::atomic<std::uint32_t>, 256> waits_{};
  std::vector<Offset> waiting_on_;
  std::vector<SplitUpdate> updates_;
  std::atomic<bool> is_full_{false};
};

}  // namespace warpcheck::sim
