#pragma once

#include <warpcheck/report.hpp>

#include <algorithm>
#include <atomic>
#include <compare>
#include <map>
#include <mutex>
#include <vector>

#include "sim/order/keys.hpp"
#include "sim/order/site.hpp"

namespace warpcheck::sim {

struct ThreadId {
  Serial block;
  ThreadIndex thread;
  auto operator<=>(const ThreadId&) const = default;
};

/// Tells occurrences of one fault from those of another, without the cost of describing them.
struct FaultKey {
  finding_kind kind;
  severity level;
  std::uint64_t first;  ///< a site or a return address
  std::uint64_t second = 0;
  scope distance = scope::warp;  ///< between the threads of a race
  auto operator<=>(const FaultKey&) const = default;
};

/// As a key's `second`: the fault is that the line at `first` gets an undefined value, which may turn out harmless.
inline constexpr std::uint64_t kUndefinedValue = UINT64_MAX;

struct Fault {
  static constexpr std::size_t kSampledPairs = 64;

  finding description;
  std::atomic<std::uint64_t> count{0};
  /// Some of the pairs of threads that raced.
  std::vector<std::pair<ThreadId, ThreadId>> pairs;
  std::atomic<bool> wants_pairs{true};
};

struct FaultSummary {
  FaultKey key;
  finding description;
  std::vector<std::pair<ThreadId, ThreadId>> pairs;
};

/// The faults of one execution of a launch. Each is described once, by the first worker to meet it.
class FindingLog {
 public:
  template <class Describe>
  Fault& find_or_add(const FaultKey& key, Describe describe) {
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = faults_.try_emplace(key);
    if (is_new) {
      entry->second.description = describe();
      entry->second.description.kind = key.kind;
      entry->second.description.severity = key.level;
      in_order_.emplace_back(key, &entry->second);
    }
    return entry->second;
  }

  void add_pair(Fault& fault, ThreadId first, ThreadId second) {
    if (!fault.wants_pairs.load(std::memory_order_relaxed)) return;
    const std::scoped_lock lock(mutex_);
    fault.pairs.emplace_back(first, second);
    fault.wants_pairs = fault.pairs.size() < Fault::kSampledPairs;
  }

  /// Says why the check is incomplete.
  void add_gap(std::string reason) { add_once(remarks_.gaps, std::move(reason)); }
  void add_notice(std::string notice) { add_once(remarks_.notices, std::move(notice)); }

  /// In the order in which they were met.
  [[nodiscard]] std::vector<FaultSummary> faults() const {
    const std::scoped_lock lock(mutex_);
    std::vector<FaultSummary> summaries;
    for (const auto& [key, fault] : in_order_) {
      summaries.push_back({key, fault->description, fault->pairs});
      summaries.back().description.count = std::max<std::uint64_t>(1, fault->count);
    }
    return summaries;
  }
  /// The gaps and the notices.
  [[nodiscard]] results remarks() const {
    const std::scoped_lock lock(mutex_);
    return remarks_;
  }

 private:
  void add_once(std::vector<std::string>& list, std::string text) {
    const std::scoped_lock lock(mutex_);
    if (std::ranges::find(list, text) == list.end()) list.push_back(std::move(text));
  }

  mutable std::mutex mutex_;
  std::map<FaultKey, Fault> faults_;
  std::vector<std::pair<FaultKey, const Fault*>> in_order_;
  results remarks_;
};

}  // namespace warpcheck::sim
