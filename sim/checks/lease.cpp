#include "sim/checks/lease.hpp"

#include "sim/engine/worker.hpp"

namespace warpcheck::sim {

void lease_or_share(const Block& block, Offset offset, Lease common) {
  Worker& self = *block.worker;
  const Stint own = self.stint();
  const std::atomic_ref<Lease> lease = lease_at(offset);
  for (Lease found = lease.load(); found != own && found != common; found = lease.load()) {
    const Stint stint = found & ~kRecalled;
    const Worker* holder = block.launch->worker_on(stint);
    if (holder == nullptr) {
      lease.compare_exchange_strong(found, own == kNoStint || found != stint ? common : own);
      continue;
    }
    Lease recalled = stint | kRecalled;
    if (found != recalled && !lease.compare_exchange_strong(found, recalled)) continue;
    const std::uint64_t pulse = holder->pulse();
    for (Backoff backoff;
         holder != &self && holder->pulse() == pulse && holder->stint() == stint && lease.load() == recalled;
         backoff.poll())
      self.beat();
    lease.compare_exchange_strong(recalled, common);
  }
}

}  // namespace warpcheck::sim
