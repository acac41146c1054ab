#include "sim/order/knowledge.hpp"

#include <algorithm>
#include <utility>

namespace warpcheck::sim {

void Observed::join(const Observed& other) {
  for (std::size_t level = 0; level < kScopeCount; ++level) {
    if (other.by_scope.at(level).empty()) continue;
    by_scope.at(level).join(other.by_scope.at(level));
    read_by_scope.at(level) = other.read_by_scope.at(level);
  }
  missed.join(other.missed);
}

Knowledge Observed::acquired_at(scope reach, SiteId acquirer) const {
  Knowledge learned{{}, missed};
  for (std::size_t level = kScopeCount; level-- > 0;) {
    if (level <= level_of(reach)) {
      learned.clock.join(by_scope.at(level));
    } else {
      learned.missed.join(by_scope.at(level), acquirer);
    }
  }
  return learned;
}

void Publication::offer(const Knowledge& released, const Clock& to_others, const Seat& writer, scope reach,
                        SiteId limiter) {
  missed_.join(released.missed);
  if (writer.is_host) {
    from_host_ = true;
    to_system_.join(released.clock);
    return;
  }
  LocalOffers& offers = local_to(writer.block);
  auto local = std::ranges::lower_bound(offers, writer, {}, &LocalOffer::writer);
  if (local == offers.end() || local->writer != writer) local = offers.insert(local, {writer, {}, {}});
  if (reach >= scope::block) {
    local->to_block.join(released.clock);
  } else {
    local->to_warp.join(released.clock);
  }
  if (reach >= scope::device) {
    to_device_.join(to_others);
  } else {
    missed_.join(released.clock, limiter);
  }
  if (reach == scope::system) {
    to_system_.join(released.clock);
  } else if (reach == scope::device) {
    device_limiter_ = limiter;
  }
  constexpr std::uint32_t kManyOffers = 1024;
  if (!is_busy() && ++offers_ == kManyOffers) become_busy();
}

void Publication::become_busy() {
  static constinit std::atomic<std::uint32_t> sequences{0};
  last_turn_ = {++sequences, 0};
  to_device_.flatten();
  busy_local_.resize(kBuckets);
  for (LocalOffer& offer : std::exchange(local_, {})) local_to(offer.writer.block).push_back(std::move(offer));
}

void Publication::prune(Serial writer, bool (*has_finished)(Serial)) {
  LocalOffers& offers = local_to(writer);
  // A grid barrier keeps thousands of writers alive: sweep only when the list is about to grow.
  if (offers.size() < offers.capacity()) return;
  const auto is_dead = [&](const LocalOffer& offer) { return has_finished(offer.writer.block); };
  offers.erase(std::remove_if(offers.begin(), offers.end(), is_dead), offers.end());
}

Observed Publication::observe(const Seat& reader, scope reach, SiteId read, bool is_in_shared) const {
  Observed seen{{}, missed_, {read, read, read, read}};
  const auto take = [&](const Clock& offered, scope distance) {
    if (distance <= reach) {
      seen.by_scope.at(level_of(distance)).join(offered);
    } else {
      seen.missed.join(offered, read);
    }
  };
  if (reader.is_host || from_host_) take(to_system_, scope::system);
  if (reader.is_host) {
    if (device_limiter_ != 0) seen.missed.join(to_device_, device_limiter_);
    return seen;
  }
  // In shared memory every offer is a local one too.
  if (!is_in_shared) take(to_device_, scope::device);
  const auto block_of = [](const LocalOffer& offer) { return offer.writer.block; };
  const LocalOffers& offers = local_to(reader.block);
  for (auto offer = std::ranges::lower_bound(offers, reader.block, {}, block_of);
       offer != offers.end() && offer->writer.block == reader.block; ++offer) {
    const scope distance = offer->writer.distance_to(reader);
    take(offer->to_block, distance);
    if (distance == scope::warp) take(offer->to_warp, distance);
  }
  return seen;
}

}  // namespace warpcheck::sim
