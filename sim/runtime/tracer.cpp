#include "sim/runtime/tracer.hpp"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "sim/checks/describe.hpp"
#include "sim/engine/worker.hpp"
#include "sim/platform/virtual_memory.hpp"
#include "sim/report/render.hpp"

namespace warpcheck::sim {
namespace {

using explore::Step;
using explore::Value;
using Kind = Step::Kind;

/// Put where a store is about to land, to tell afterwards whether it has.
constexpr Value kUnlanded = 0xa5c3'96e1'd2b4'87f0;

/// Traced blocks use the last slots of shared memory.
constexpr Offset slot_of(unsigned block) { return (kSlotCount - 1 - block) * kSlotSize; }

std::uintptr_t stack_low() {
  static std::byte* const stack = reserve_pages(Fiber::kStackSize);
  return reinterpret_cast<std::uintptr_t>(stack);
}

}  // namespace

Tracer::Tracer(const LaunchPlan& plan, const Task& task, const ordering_rules& rules)
    : plan_(plan), task_(&task), rules_(rules), shared_layout_(plan.dynamic_shared) {}

std::vector<explore::Placement> Tracer::threads() const {
  std::vector<explore::Placement> placements(plan_.blocks * block_size());
  for (unsigned thread = 0; thread < placements.size(); ++thread) {
    placements[thread] = {0, thread / block_size(), thread % block_size() / plan_.device->warp_size};
  }
  return placements;
}

explore::ThreadSet Tracer::members_of(unsigned thread, explore::Location barrier) const {
  const unsigned first = thread / block_size() * block_size();
  const explore::ThreadSet block = ~explore::ThreadSet{0} >> (64 - block_size()) << first;
  return barrier == 0 ? block : block & barrier << (thread - (thread - first) % plan_.device->warp_size);
}

std::string Tracer::name_of(explore::Location location) const {
  const bool is_shared = space_of(location) == Space::shared;
  const Offset offset = is_shared ? location % kSlotSize : location;
  const Allocation* owner = is_shared ? shared_layout_.nearest(offset) : allocations().nearest(offset);
  return owner == nullptr ? "memory out of bounds" : describe_memory(*owner, offset);
}

site Tracer::site_of(const explore::Node& node, std::string action) const {
  Task numbered = *task_;
  numbered.first_serial = 0;
  numbered.end_serial = static_cast<Serial>(plan_.blocks);
  return describe_site(
      {node.step.origin}, std::move(action),
      describe_actor(numbered, node.thread / block_size(), static_cast<ThreadIndex>(node.thread % block_size())));
}

std::string Tracer::describe(const explore::Node& node) const {
  const site place = site_of(node, {});
  return fmt::format("{} at {}", place.actor, format_line(place));
}

std::string Tracer::format(explore::Location location, Value value) const {
  return describe_bits(value, pieces_.at(location).size);
}

void Tracer::fiber_main() {
  Tracer& tracer = *warpcheck_running.tracer;
  tracer.plan_.kernel.run(tracer.plan_.kernel.closure);
}

void Tracer::end_thread() {
  land();
  stop({.kind = Kind::end});
}

std::vector<Step> Tracer::run(unsigned thread, std::span<const Value> inputs) {
  // Waits are found by comparing stacks, so nothing may be left there from the last run.
  constexpr std::size_t kCleared = 8192;
  thread_ = thread;
  inputs_ = inputs;
  reads_ = 0;
  unlanded_.clear();
  since_last_effect_.clear();
  printed_.clear();
  const std::uintptr_t top = stack_low() + Fiber::kStackSize;
  std::memset(reinterpret_cast<void*>(top - kCleared), 0, kCleared);

  warpcheck_thread_index = position_in(plan_.block, thread % block_size());
  warpcheck_block_index = position_in(plan_.grid, thread / block_size());
  warpcheck_block_shape = plan_.block;
  warpcheck_grid_shape = plan_.grid;
  warpcheck_warp_size = plan_.device->warp_size;
  Thread stand_in;
  warpcheck_running = {.stack_low = stack_low(),
                       .stack_span = Fiber::kStackSize,

                       .closure = plan_.kernel.closure,
                       .thread = &stand_in,
                       .tracer = this};
  running_since_ = std::chrono::steady_clock::now();
  warpcheck_switch_context(&home_, make_context(top, fiber_main), 0);
  running_since_ = kNotRunning;

  for (const auto& [offset, piece] : pieces_) store_bits(address_of(offset), piece.size, piece.initial);
  if (steps_.back().kind == Kind::end) steps_.back().text = printed_;
  return std::exchange(steps_, {});
}

void Tracer::stop(Step last) {
  warpcheck_running = {};
  steps_.push_back(std::move(last));
  Context abandoned = nullptr;
  warpcheck_switch_context(&abandoned, home_, 0);
  std::unreachable();
}

void Tracer::fail(Pc pc, std::string_view cause) {
  warpcheck_running = {};
  stop({.kind = Kind::fail, .origin = pc, .text = fmt::format("{} cannot be explored", cause)});
}

void Tracer::touch(Offset offset, std::size_t size, Pc pc) {
  if (steps_.size() > max_events) fail(pc, "a thread with this many accesses");
  const auto next = pieces_.lower_bound(offset);
  if (next != pieces_.end() && next->first == offset && next->second.size == size) return;
  const bool overlaps = (next != pieces_.end() && next->first < offset + size) ||
                        (next != pieces_.begin() && std::prev(next)->first + std::prev(next)->second.size > offset);
  if (overlaps || offset % size != 0) fail(pc, "a misaligned access, or accesses of different sizes to one location,");
  pieces_[offset] = {size, load_bits(address_of(offset), size)};
}

void Tracer::land() {
  for (Step& write : unlanded_) {
    write.value = load_bits(address_of(write.location), pieces_.at(write.location).size);
    steps_.push_back(std::move(write));
    since_last_effect_.clear();
  }
  unlanded_.clear();
}

void Tracer::stop_if_spinning(Pc pc) {
  const std::uint64_t state = digest_of_caller_state(pc, stack_low() + Fiber::kStackSize);
  const auto before = std::ranges::find(since_last_effect_, state, &Visit::state);
  if (before != since_last_effect_.end()) stop({.kind = Kind::spin, .value = reads_ - before->reads, .origin = pc});
  since_last_effect_.push_back({state, reads_});
}

Value Tracer::read(Step step) {
  step.kind = Kind::read;
  if (reads_ == inputs_.size()) stop(std::move(step));
  const Value value = store_bits(address_of(step.location), pieces_.at(step.location).size, inputs_[reads_++]);
  steps_.push_back(std::move(step));
  return value;
}

void Tracer::access(Offset offset, std::size_t size, bool writes, bool is_aggregate, bool is_volatile, Pc pc) {
  // A struct copy announces its store before its load.
  const auto is_unlanded = [&](const Step& write) {
    const std::size_t width = pieces_.at(write.location).size;
    return load_bits(address_of(write.location), width) == low_bytes(kUnlanded, width);
  };
  if (writes || !std::ranges::all_of(unlanded_, is_unlanded)) land();
  if (!writes) stop_if_spinning(pc);
  for (const Offset end = offset + size; offset < end;) {
    const auto known = pieces_.find(offset);
    std::size_t width = std::min<std::size_t>(size, 8);
    if (is_aggregate)
      width = known != pieces_.end() ? known->second.size : offset % 4 == 0 && end - offset >= 4 ? 4 : 1;
    touch(offset, std::min(width, end - offset), pc);
    const Step step{
        .kind = Kind::write, .location = offset, .is_strong = is_volatile && rules_.volatile_is_relaxed, .origin = pc};
    if (writes) {
      store_bits(address_of(offset), width, kUnlanded);
      unlanded_.push_back(step);
    } else {
      read(step);
    }
    offset += width;
  }
}

std::uint64_t Tracer::atomic(Offset offset, const AtomicOperation& operation, Pc pc) {
  land();
  touch(offset, operation.size(), pc);
  const Access access(Strength::atomic, operation.form());
  if (access.reads()) stop_if_spinning(pc);
  Step step{.kind = Kind::write,
            .location = offset,
            .order = access.order(),
            .reach = access.reach(),
            .is_strong = true,
            .is_update = access.reads() && access.writes(),
            .order_on_failure = operation.order_on_failure(),
            .origin = pc};
  if (access.op() == abi::operation::compare_exchange) step.expected = operation.expected();
  if (step.order == memory_order::seq_cst && rules_.seq_cst_is_a_fence) {
    fence(step.order, step.reach, pc);
    step.order = memory_order::acquire;
  }
  const Value found = access.reads() ? read(step) : 0;
  if (!operation.writes_over(found)) return found;
  step.value = low_bytes(operation.apply(found, space_of(offset)), operation.size());
  step.is_reduction = step.is_update && (step.order == memory_order::relaxed || step.order == memory_order::release);
  if (!access.reads() || step.value != found) since_last_effect_.clear();
  steps_.push_back(std::move(step));
  return found;
}

void Tracer::result_used() { steps_.back().is_reduction = false; }

void Tracer::fence(memory_order order, scope reach, Pc pc) {
  land();
  if (steps_.size() > max_events) fail(pc, "a thread with this many fences");
  steps_.push_back({.kind = Kind::fence, .order = order, .reach = reach, .is_strong = true, .origin = pc});
}

void Tracer::barrier(abi::lane_mask lanes, Pc pc) {
  land();
  if (steps_.size() > max_events) fail(pc, "a thread with this many barriers");
  since_last_effect_.clear();
  steps_.push_back({.kind = Kind::barrier, .location = lanes, .origin = pc});
}

void Tracer::print(std::string_view text) {
  const OutsideKernel appending;
  printed_ += text;
}

void* Tracer::shared_memory(const abi::shared_variable* variable, Pc pc) {
  const std::optional<Offset> placed = shared_layout_.place(variable, pc);
  if (!placed) fail(pc, "this much shared memory");
  return address_of(slot_of(thread_ / block_size()) + *placed);
}

}  // namespace warpcheck::sim
