#include "sim/runtime/host_thread.hpp"

#include <fmt/format.h>

#include "sim/checks/describe.hpp"
#include "sim/runtime/collect.hpp"
#include "sim/runtime/simulator.hpp"

namespace warpcheck::sim {
namespace {

struct VisibleRange {
  Offset begin = 0;
  Offset end = 0;
  std::uint64_t as_of = 0;
};
thread_local constinit std::array<VisibleRange, 4> visible_ranges;

finding describe_device_pointer(const Allocation& allocation, Offset offset, Pc pc, Access access) {
  return {.kind = finding_kind::invalid_pointer,
          .message = "host code goes through a pointer to device memory",
          .sites = {describe_site(capture_stack(pc), describe_access(access), "the host")},
          .memory = describe_memory(allocation, offset),
          .help = allocation.name != nullptr ? "use cudaMemcpyToSymbol and cudaMemcpyFromSymbol"
                                             : "copy with cudaMemcpy, or allocate with cudaMallocManaged"};
}

}  // namespace

BlockChecks* HostThread::stretch() {
  if (!stretch_) {
    const auto task = std::make_shared<Task>(Task{.kind = TaskKind::host,
                                                  .name = "the host",
                                                  .stream = Streams::kHost,
                                                  .position = stretches_++,
                                                  .before = simulator_->streams().host_clock()});
    if (!simulator_->start(task, 1)) return nullptr;
    stretch_ = std::make_unique<LoneThread>(task, simulator_->check_settings(simulator_->settings()));
  }
  return &stretch_->checks();
}

void HostThread::run_as(const std::shared_ptr<Task>& task, const std::function<void()>& function) {
  if (!simulator_->start(task, 1)) return;
  is_alone_ = false;
  auto own =
      std::exchange(stretch_, std::make_unique<LoneThread>(task, simulator_->check_settings(simulator_->settings())));
  function();
  std::swap(own, stretch_);
  if (!own) return;
  own->finish();
  simulator_->reporter().add(collect_results(own->task()));
}

void HostThread::end_stretch() {
  is_alone_ = false;
  ++calls_;
  if (!stretch_) return;
  const std::unique_ptr<LoneThread> ended = std::move(stretch_);
  Clock known = ended->finish();
  known.raise(stream_key(Streams::kHost), stretches_);
  simulator_->streams().extend_host_clock(known);
  simulator_->reporter().add(collect_results(ended->task()));
}

BlockChecks* HostThread::checks_for(Offset offset, std::size_t size, Pc pc, Access access) {
  if (simulator_->options().checks == "none") return nullptr;
  const Allocation* allocation = allocations().holding(offset, size);
  if (allocation == nullptr) return stretch();
  if (!allocation->host_may_access()) {
    if (std::ranges::find(reported_, pc) == reported_.end()) {
      reported_.push_back(pc);
      simulator_->reporter().add({.findings = {describe_device_pointer(*allocation, offset, pc, access)}});
    }
    if (access.writes()) mark_filled(offset, size);
    return nullptr;
  }
  std::shift_right(visible_ranges.begin(), visible_ranges.end(), 1);
  visible_ranges.front() = {allocation->offset, allocation->offset + allocation->size, calls_};
  is_alone_ = live_tasks().empty();
  return is_alone_ ? nullptr : stretch();
}

// The host may never call in again, so its findings cannot wait for the end of the stretch. Their counts do.
void HostThread::report_new_faults() {
  const std::size_t faults = stretch_->checks().kinds_of_fault();
  if (std::exchange(stretch_->faults_reported, faults) == faults) return;
  results found = collect_results(stretch_->task());
  for (finding& each : found.findings) each.count = 0;
  simulator_->reporter().add(std::move(found));
}

void HostThread::let_device_run(Offset offset, std::size_t size) {
  // A host that polls this often for a value that never changes is taken to wait for ever.
  constexpr std::uint64_t kPatience = 1U << 20U;
  const bool advanced = simulator_->streams().poll();
  const std::uint64_t poll = mix(offset, load_bits(address_of(offset), std::min<std::size_t>(size, 8)));
  fruitless_polls_ = advanced || std::exchange(last_poll_, poll) != poll ? 0 : fruitless_polls_ + 1;
  if (fruitless_polls_ == kPatience) simulator_->streams().resolve_wait();
}

void HostThread::access(Offset offset, std::size_t size, Pc pc, Access access) {
  const auto holds = [&](const VisibleRange& range) {
    return offset >= range.begin && offset + size <= range.end && range.as_of == calls_.load(std::memory_order_relaxed);
  };
  if (is_alone_.load(std::memory_order_relaxed) && std::ranges::any_of(visible_ranges, holds)) return;

  constexpr std::uint64_t kPlainReadsPerPoll = 64;
  const std::scoped_lock lock(simulator_->mutex());
  if (!access.writes() && (!access.is_plain() || ++plain_reads_ % kPlainReadsPerPoll == 0))
    let_device_run(offset, size);
  BlockChecks* checks = checks_for(offset, size, pc, access);
  if (checks == nullptr) return;
  if (access.is_plain()) {
    checks->plain(offset, size, pc, access);
  } else {
    // Programs poll and signal through volatile on the host, and count on the host's stronger ordering.
    if (access.writes()) checks->fence(memory_order::release, scope::system, pc);
    checks->volatile_access(offset, size, access.writes(), pc);
    if (!access.writes()) checks->fence(memory_order::acquire, scope::system, pc);
  }
  report_new_faults();
}

std::uint64_t HostThread::atomic(Offset offset, const AtomicOperation& operation, Pc pc) {
  const std::scoped_lock lock(simulator_->mutex());
  const Access access(Strength::atomic, operation.form());
  if (access.reads()) let_device_run(offset, operation.size());
  BlockChecks* checks = checks_for(offset, operation.size(), pc, access);
  if (checks == nullptr) return operation.perform_unchecked(address_of(offset), Space::global);
  const std::uint64_t found = checks->atomic(offset, operation, pc);
  if (access.reads()) checks->result_used();
  report_new_faults();
  return found;
}

void HostThread::fence(memory_order order, Pc pc) {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  if (is_alone_) return;
  const std::scoped_lock lock(simulator_->mutex());
  if (live_tasks().empty()) return;
  if (BlockChecks* checks = stretch()) checks->fence(order, scope::system, pc);
}

}  // namespace warpcheck::sim
