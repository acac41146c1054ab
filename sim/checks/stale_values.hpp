// In a trial, an atomic load may get a value that has since been overwritten, as far as the model allows.
//
// Store buffers are taken to drain in the order in which the stores were made, which is one of the orders that they
// may.
#pragma once

#include <warpcheck/model.hpp>

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <unordered_map>
#include <vector>

#include "sim/engine/chooser.hpp"
#include "sim/engine/spin_watch.hpp"
#include "sim/order/knowledge.hpp"

namespace warpcheck::sim {

class StaleValues {
 public:
  /// A location of global memory, or with the block's serial one of shared memory.
  using Place = std::pair<Offset, Serial>;
  struct Version {
    std::uint64_t value;
    std::unique_ptr<const Publication> publication;
    /// Its write and its reads: whoever is ordered after one of them can no longer see an older version.
    boost::container::small_vector<Epoch, 1> seen_by;
    std::uint64_t number = 0;  ///< counts the writes to all locations
  };

  StaleValues(Chooser& chooser, const ordering_rules& rules)
      : chooser_(&chooser), has_buffers_(rules.stale_loads == staleness::by_store_buffers) {}

  /// An atomic replaces `old`, which may have come with a publication.
  void wrote(Place place, std::uint64_t old, const Publication* published, std::uint64_t value, const Epoch& writer) {
    std::vector<Version>& versions = versions_of(place, old);
    if (published != nullptr) versions.back().publication = std::make_unique<Publication>(*published);
    constexpr std::size_t kKept = 8;
    if (versions.size() == kKept) versions.erase(versions.begin());
    versions.push_back({value, {}, {writer}, ++writes_});
  }

  /// The version that a load gets, or null for the latest. With `may_be_stale` false it only notes the read.
  const Version* read(Place place, std::uint64_t latest, const Epoch& reader, bool may_be_stale,
                      const std::function<bool(const Epoch&)>& precedes) {
    std::vector<Version>& versions = versions_of(place, latest);
    std::size_t oldest = versions.size() - 1;
    while (may_be_stale && oldest > 0 && versions[oldest].number > drained_ &&
           std::ranges::none_of(versions[oldest].seen_by, precedes))
      --oldest;
    // A thread that polls gets the latest value the second time, or it might be taken for stuck.
    const auto is_own = [&](const Epoch& epoch) {
      return epoch.block == reader.block && epoch.thread == reader.thread;
    };
    if (std::ranges::any_of(versions[oldest].seen_by, is_own)) oldest = versions.size() - 1;
    const std::size_t age =
        oldest + 1 == versions.size() ? 0 : chooser_->choose(Choice::stale_value, versions.size() - oldest);
    Version& got = versions[versions.size() - 1 - age];
    if (has_buffers_ && !got.seen_by.empty() && !is_own(got.seen_by.front())) drained_ = std::max(drained_, got.number);
    if (got.seen_by.empty() || !is_own(got.seen_by.back())) got.seen_by.push_back(reader);
    return age == 0 ? nullptr : &got;
  }

  /// For an update or a barrier.
  void drain_buffers() { drained_ = has_buffers_ ? writes_ : 0; }

  /// For a seq_cst operation by any thread. Forgetting every old value is more than the models demand.
  void forget() {
    if (!by_place_.empty()) by_place_ = decltype(by_place_)();
  }

 private:
  struct HashOfPlace {
    std::size_t operator()(const Place& place) const noexcept { return mix(place.first, place.second); }
  };

  /// A value that no atomic left there starts the history again.
  std::vector<Version>& versions_of(Place place, std::uint64_t latest) {
    std::vector<Version>& versions = by_place_[place];
    if (!versions.empty() && versions.back().value != latest) versions.clear();
    if (versions.empty()) versions.push_back({latest, {}, {}});
    return versions;
  }
  Chooser* chooser_;
  bool has_buffers_;
  std::uint64_t writes_ = 0;
  std::uint64_t drained_ = 0;
  std::unordered_map<Place, std::vector<Version>, HashOfPlace> by_place_;
};

}  // namespace warpcheck::sim
