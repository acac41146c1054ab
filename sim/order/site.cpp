#include "sim/order/site.hpp"

#include <mutex>
#include <unordered_map>

namespace warpcheck::sim {

constinit Sites sites;

SiteId Sites::intern_slowly(Pc pc, Access access) {
  static std::mutex mutex;
  static auto& by_key = *new std::unordered_map<std::uint64_t, SiteId>;
  const std::scoped_lock lock(mutex);
  const std::uint64_t key = pc << 16U | access.bits();
  auto known = by_key.find(key);
  if (known == by_key.end()) {
    if (by_key.size() + 2 == kCapacity) {
      overflowed_ = true;
      return 0;
    }
    const auto site = static_cast<SiteId>(by_key.size() + 1);
    accesses_[site] = access;
    stacks_[site] = capture_stack(pc);
    known = by_key.emplace(key, site).first;
  }
  cache_[slot_of(pc, access)].store(pc * kCapacity | known->second, std::memory_order_release);
  return known->second;
}

}  // namespace warpcheck::sim
