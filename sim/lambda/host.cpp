#include <warpcheck/detail/sim_host.hpp>

#include <cstring>
#include <new>
#include <stdexcept>

#include "sim/runtime/kernel.hpp"

namespace warpcheck::detail {
namespace {

sim::RunSettings settings_for(const device_options& options) try {
  sim::RunSettings settings = sim::simulator().settings();
  if (!options.model.empty()) settings.memory_model = &model_named(options.model);
  if (!options.profile.empty()) settings.device = &device_named(options.profile);
  if (options.own_model != nullptr) settings.memory_model = options.own_model;
  if (options.budget != 0) settings.budget = options.budget;
  if (options.seed) settings.seed = options.seed;
  if (options.jobs != 0) settings.jobs = options.jobs;
  return settings;
} catch (const UsageError& error) {
  throw std::invalid_argument(std::string("warpcheck: ") + error.what());
}

void wait(sim::Simulator& simulator) {
  simulator.streams().host_wait(simulator.streams().capture(sim::Streams::kDefault));
}

void transfer(const char* name, sim::Pc caller, std::vector<sim::Touch> touches, std::function<void()> work) {
  const auto call = sim::call_simulator();
  sim::issue_transfer(*call, sim::Streams::kDefault, name, sim::capture_stack(caller), std::move(touches),
                      std::move(work));
  wait(*call);
}

}  // namespace

void validate(const device_options& options) { settings_for(options); }

void* allocate(std::size_t bytes) {
  void* address = sim::call_simulator()->allocate(bytes, sim::MemoryKind::device, sim::capture_stack(WARPCHECK_CALLER));
  if (address == nullptr) throw std::bad_alloc();
  return address;
}

void release(void* address) noexcept {
  if (address == nullptr) return;
  const auto call = sim::call_simulator();
  sim::issue_free(*call, sim::Streams::kDefault, "a buffer's destructor", sim::capture_stack(WARPCHECK_CALLER),
                  address);
  wait(*call);
}

void clear(void* address, std::size_t bytes) {
  transfer("zeros", WARPCHECK_CALLER, {{address, bytes, true}}, [=] { std::memset(address, 0, bytes); });
}

void copy(void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  transfer("a copy", WARPCHECK_CALLER, {{from, bytes, false}, {to, bytes, true}},
           [=] { std::memcpy(to, from, bytes); });
}

report run(const device_options& options, const abi::bound_kernel& kernel, abi::index3 grid, abi::index3 block,
           std::size_t dynamic_shared, const outcome_visitor& visit) {
  const auto call = sim::call_simulator();
  const sim::RunSettings settings = settings_for(options);
  results found;
  sim::LaunchRequest request{.kernel = kernel,
                             .grid = grid,
                             .block = block,
                             .dynamic_shared = dynamic_shared,
                             .shared_limit = settings.device->shared_per_block_opt_in,
                             .where = sim::capture_stack(WARPCHECK_CALLER),
                             .settings = settings,
                             .receive = [&](results ended) { found = std::move(ended); }};
  std::unique_ptr<sim::LaunchOutcomes> outcomes;
  if (visit) request.receive_outcomes = [&](std::unique_ptr<sim::LaunchOutcomes> all) { outcomes = std::move(all); };
  if (const std::string reason = sim::why_illegal(request); !reason.empty()) {
    kernel.destroy(kernel.closure);
    throw std::invalid_argument("warpcheck: illegal launch: " + reason);
  }
  sim::issue_kernel(*call, sim::Streams::kDefault, std::move(request));
  wait(*call);

  for (std::size_t index = 0; outcomes && index < outcomes->size(); ++index) {
    outcomes->apply(index);
    visit([&] { return outcomes->witness(index); });
  }
  return {std::move(found), call->reports_every_launch()};
}

}  // namespace warpcheck::detail
