#include "sim/runtime/simulator.hpp"

#include <fmt/format.h>

#include "sim/diff/comparison.hpp"
#include "sim/engine/launch.hpp"
#include "sim/platform/cores.hpp"

namespace warpcheck::sim {

Simulator::Call::Call(Simulator& simulator) : simulator_(&simulator), lock_(simulator.mutex_) {
  simulator.host_.end_stretch();
}

Simulator::Simulator() : options_(import_options()), reporter_(options_), host_(*this) {
  settings_ = {&model_named(options_.model), &device_named(options_.device), options_.seed, options_.jobs,
               options_.budget};
  if (!options_.kernel.empty()) kernel_filter_.emplace(options_.kernel);
  if (!options_.against.empty()) {
    comparison_ = std::make_shared<Comparison>(options_.against);
    reporter_.include(comparison_->summary());
  }
  reserve_arena();
  history.reserve();
}

void Simulator::prefer_model(const model& preferred) {
  if (options_.model.empty()) settings_.memory_model = &preferred;
}

CheckSettings Simulator::check_settings(const RunSettings& settings) const {
  return {settings.memory_model->rules, settings.device->warp_size, options_.checks != "none", sees_all_writes_,
          options_.debugs};
}

unsigned Simulator::background_cores() const {
  // A process that forks can have no other thread.
  return options_.explores ? 1 : cores_for(settings_.jobs);
}

bool Simulator::selects(const std::string& kernel) {
  reporter_.count_launch();
  const bool matches = !kernel_filter_ || std::regex_search(kernel, *kernel_filter_);
  if (matches && ++selected_launches_ <= options_.launches) return true;
  if (std::exchange(sees_all_writes_, false)) {
    reporter_.add_gap(matches ? "--launches left later launches unchecked" : "--kernel left some launches unchecked");
  }
  return false;
}

bool Simulator::start(const std::shared_ptr<Task>& task, std::uint64_t blocks) {
  if (!live_tasks().start(task, blocks)) {
    reporter_.add_gap(fmt::format("{} was not run: a program may have 2^30 blocks in all", task->name));
    return false;
  }
  lazy_transfers_.record_those_beside(*task);
  return true;
}

void* Simulator::allocate(std::size_t size, MemoryKind kind, const CallStack& where, const char* name) const {
  const std::size_t capacity = settings_.device->global_memory;
  const bool is_on_device = kind != MemoryKind::pinned && kind != MemoryKind::managed;
  if (is_on_device && size > capacity - std::min(capacity, allocations().device_bytes_in_use())) return nullptr;
  const Allocation* made = allocations().allocate(size, kind, where, name);
  if (made == nullptr) return nullptr;
  if (size <= kLargestDenseBuffer) use_huge_pages(made->offset, size);
  // A large buffer foretells a large launch, and other cores can get ready while the host fills it.
  constexpr std::size_t kLargeBuffer = std::size_t{1} << 18U;
  static constinit bool has_started_cores = false;
  if (size >= kLargeBuffer && !std::exchange(has_started_cores, true)) prepare_workers(background_cores());
  return address_of(made->offset);
}

}  // namespace warpcheck::sim
