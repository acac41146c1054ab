#include "sim/runtime/transfer.hpp"

#include "sim/runtime/collect.hpp"
#include "sim/runtime/simulator.hpp"

namespace warpcheck::sim {
namespace {

constexpr Access access_of(const Touch& touch) {
  return {Strength::plain, touch.writes ? abi::operation::store : abi::operation::load, Access::kAggregate};
}

/// A transfer's line comes from its task, so one site serves them all.
constexpr Pc kTransferPc = 1;

class Transfer final : public Operation {
 public:
  Transfer(Simulator& simulator, Task task, std::vector<Touch> touches, std::function<void()> work, bool frees)
      : Operation(std::move(task)),
        simulator_(&simulator),
        touches_(std::move(touches)),
        work_(std::move(work)),
        frees_(frees) {
    std::erase_if(touches_, [](const Touch& touch) { return !in_arena(touch.begin) || touch.size == 0; });
  }

  Progress advance(bool /*unaided*/) override {
    const bool is_valid = std::ranges::all_of(touches_, [](const Touch& touch) {
      return allocations().holding(offset_of(touch.begin), touch.size) != nullptr;
    });
    const CheckSettings settings = simulator_->check_settings(simulator_->settings());
    if (!touches_.empty() && simulator_->start(task(), 1) && settings.enabled) {
      if (!is_valid || live_tasks().runs_beside_others(*task())) {
        check(settings);
      } else if (!frees_) {
        simulator_->lazy_transfers().add(task(), touches_);
      }
    }
    if (!is_valid) return Progress::done;
    for (const Touch& touch : touches_) {
      if (!touch.writes || frees_ || !settings.enabled) continue;
      expect_use(offset_of(touch.begin), touch.size, simulator_->background_cores());
      mark_filled(offset_of(touch.begin), touch.size);
    }
    work_();
    return Progress::done;
  }

 private:
  void check(const CheckSettings& settings) {
    LoneThread thread(task(), settings);
    for (const Touch& touch : touches_) {
      thread.checks().plain(offset_of(touch.begin), touch.size, kTransferPc, frees_ ? kFree : access_of(touch));
    }
    thread.finish();
    simulator_->reporter().add(collect_results(thread.task()));
  }

  Simulator* simulator_;
  std::vector<Touch> touches_;
  std::function<void()> work_;
  bool frees_;
};

}  // namespace

void issue_transfer(Simulator& simulator, StreamId stream, std::string name, const CallStack& where,
                    std::vector<Touch> touches, std::function<void()> work) {
  Task task{.kind = TaskKind::transfer, .name = std::move(name), .issued_at = where};
  simulator.streams().issue(
      stream, std::make_unique<Transfer>(simulator, std::move(task), std::move(touches), std::move(work), false));
}

void issue_free(Simulator& simulator, StreamId stream, std::string name, const CallStack& where, const void* address) {
  const Allocation& allocation = *allocations().nearest(offset_of(address));
  Task task{.kind = TaskKind::transfer, .name = std::move(name), .issued_at = where};
  const auto release = [&allocation, where] {
    allocations().mark_freed(allocation, where);
    wipe(allocation.offset, allocation.size);
  };
  simulator.streams().issue(
      stream, std::make_unique<Transfer>(simulator, std::move(task),
                                         std::vector<Touch>{{address, allocation.size, true}}, release, true));
}

void LazyTransfers::add(std::shared_ptr<const Task> task, std::vector<Touch> touches) {
  while (!entries_.empty() && live_tasks().owner_of(entries_.front().task->first_serial) == nullptr)
    entries_.pop_front();
  if (!touches.empty()) entries_.push_back({std::move(task), std::move(touches)});
}

void LazyTransfers::record_those_beside(const Task& task) {
  // Each entry follows all those before it, so the ones that precede the task come first.
  for (; !entries_.empty() && !entries_.back().task->is_known_to(task.before); entries_.pop_back()) {
    const Record stamp = first_record_of(entries_.back().task->first_serial);
    for (const Touch& touch : entries_.back().touches) {
      const Offset offset = offset_of(touch.begin);
      const Allocation* allocation = allocations().holding(offset, touch.size);
      if (allocation == nullptr) continue;
      const Record record = with_site(stamp, sites.intern(kTransferPc, access_of(touch)));
      prepare_shadow(*allocation, offset, touch.size, touch.writes ? kWritten : 0);
      // A newer record is that of a task which follows the transfer, and so stands for it.
      for_each_cell(offset, touch.size, [&](Cell cell) {
        Record& held = *plane_entry(touch.writes ? Plane::writes : Plane::reads, cell);
        held = std::max(held, record);
      });
    }
  }
}

}  // namespace warpcheck::sim
