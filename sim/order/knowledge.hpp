// What threads know of each other, and how release and acquire pass it on.
#pragma once

#include <boost/container/small_vector.hpp>

#include <array>
#include <compare>
#include <vector>

#include "sim/memory/arena.hpp"
#include "sim/order/keys.hpp"
#include "sim/order/site.hpp"
#include "sim/platform/spin.hpp"

namespace warpcheck::sim {

inline constexpr std::size_t kScopeCount = 4;
constexpr std::size_t level_of(scope reach) { return static_cast<std::size_t>(reach); }

/// Events that would be known had a scope been wider, and the atomic or fence whose scope fell short.
struct NearMiss {
  Clock clock;
  SiteId culprit = 0;

  void join(const Clock& other, SiteId other_culprit) {
    if (other.empty()) return;
    clock.join(other);
    culprit = other_culprit;
  }
  void join(const NearMiss& other) { join(other.clock, other.culprit); }
};

struct Knowledge {
  Clock clock;
  NearMiss missed;

  [[nodiscard]] bool empty() const { return clock.empty() && missed.clock.empty(); }
  void join(const Knowledge& other) {
    clock.join(other.clock);
    missed.join(other.missed);
  }
};

/// Where a thread sits in the hierarchy of scopes.
struct Seat {
  Serial block;
  unsigned warp;
  bool is_host;

  auto operator<=>(const Seat&) const = default;
  /// The narrowest scope that holds both.
  [[nodiscard]] scope distance_to(const Seat& other) const {
    if (is_host != other.is_host) return scope::system;
    if (block != other.block) return scope::device;
    return warp == other.warp ? scope::warp : scope::block;
  }
};

/// What a thread has seen through relaxed reads, and would learn from an acquire fence of each scope.
struct Observed {
  std::array<Clock, kScopeCount> by_scope;
  NearMiss missed;
  std::array<SiteId, kScopeCount> read_by_scope{};  ///< the read that last added to each

  void join(const Observed& other);
  [[nodiscard]] Knowledge acquired_at(scope reach, SiteId acquirer) const;
};

/// What the releases in a location's current release sequence offer to its readers.
class Publication {
 public:
  /// Offers `released` to the threads within `reach` of `writer`. `limiter` is the site that set that reach. Other
  /// blocks get `to_others` as its clock, which has to mean the same.
  void offer(const Knowledge& released, const Clock& to_others, const Seat& writer, scope reach, SiteId limiter);
  /// For the next offer to the whole device. It must be busy.
  Turn take_turn() { return {last_turn_.sequence, ++last_turn_.number}; }
  /// Makes room for an offer by this block, by dropping those to blocks that can no longer read.
  void prune(Serial writer, bool (*has_finished)(Serial));
  /// Many releases have gone through it, and its clock may be large.
  [[nodiscard]] bool is_busy() const { return !busy_local_.empty(); }
  [[nodiscard]] Observed observe(const Seat& reader, scope reach, SiteId read, bool is_in_shared) const;

 private:
  struct LocalOffer {
    Seat writer;
    Clock to_warp, to_block;
  };

  /// Sorted by writer.
  using LocalOffers = boost::container::small_vector<LocalOffer, 1>;
  struct alignas(kCacheLine) Bucket {
    LocalOffers offers;
  };

  auto& local_to(this auto& self, Serial block) {
    // A worker takes about this many blocks in a row.
    constexpr Serial kRun = 64;
    return self.is_busy() ? self.busy_local_[block / kRun % kBuckets].offers : self.local_;
  }
  void become_busy();

  static constexpr std::size_t kBuckets = 64;
  LocalOffers local_;
  /// Takes the place of `local_` once there have been many offers, so that each stays in its own core's cache.
  std::vector<Bucket> busy_local_;
  std::uint32_t offers_ = 0;
  Turn last_turn_{};
  Clock to_device_;
  Clock to_system_;
  SiteId device_limiter_ = 0;
  bool from_host_ = false;
  NearMiss missed_;
};

}  // namespace warpcheck::sim
