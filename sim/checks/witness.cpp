#include "sim/checks/witness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <span>

#include "sim/checks/describe.hpp"

namespace warpcheck::sim {
namespace {

using Step = Witness::Step;
using Kind = Journal::Entry::Kind;

void copy_from_memory(Step& step) {
  std::memcpy(step.bits.data(), address_of(step.offset), std::min(step.size, sizeof step.bits));
}

bool overlap(const Step& one, const Step& other) {
  return one.offset < other.offset + other.size && other.offset < one.offset + one.size &&
         (space_of(one.offset) == Space::global || one.thread.block == other.thread.block);
}

std::string describe_contents(const Step& step) {
  if (step.operation) return describe_value(step.bits[0], step.operation->type(), step.size);
  if (sites.access(step.site).size() != Access::kAggregate) return describe_bits(step.bits[0], step.size);
  std::vector<std::string> words;
  for (std::size_t byte = 0; byte < std::min(step.size, sizeof step.bits); byte += 4)
    words.push_back(describe_bits(low_bytes(step.bits.at(byte / 8) >> byte % 8 * 8, 4), 4));
  return fmt::format("{{{}{}}}", fmt::join(words, ", "), step.size > sizeof step.bits ? ", ..." : "");
}

class Cut {
 public:
  Cut(std::span<const Step> steps, const finding& found) : steps_(steps) {
    for (std::size_t index = 0; index < found.sites.size(); ++index) {
      // The sites of a race, and of a split update, come in pairs on one location.
      const bool is_paired = index + 1 < found.sites.size() && keep_pair(found.sites[index], found.sites[index + 1]);
      is_paired ? static_cast<void>(++index) : keep_last(found.sites[index]);
    }
    for (const std::size_t fault : at_fault_) {
      keep_context(fault, -1);
      keep_context(fault, 1);
    }
    for (const std::size_t index : std::set(kept_)) {
      if (const std::optional<std::size_t> source = source_of(index)) kept_.insert(*source);
    }
  }

  [[nodiscard]] std::vector<event> events(const Task& task) const {
    std::vector<event> made;
    std::map<std::size_t, int> places;
    for (const std::size_t index : kept_) {
      const Step& step = steps_[index];
      places[index] = static_cast<int>(made.size());
      event& shown = made.emplace_back();
      const std::string actor = describe_actor(task, step.thread.block, step.thread.thread);
      static_cast<site&>(shown) =
          step.kind >= Kind::block_barrier
              ? describe_site({step.barrier}, step.kind == Kind::block_barrier ? "block barrier" : "warp barrier",
                              step.kind == Kind::block_barrier ? actor.substr(0, actor.find(", thread")) : actor)
              : describe_site(step.site, task, step.thread.block, step.thread.thread);
      shown.is_at_fault = at_fault_.contains(index);
      if (step.kind != Kind::access) continue;
      shown.location = step.location;
      shown.value = describe_contents(step);
      if (step.operation && step.reads && step.writes)
        shown.found = describe_value(step.found, step.operation->type(), step.size);
      if (step.operation && !step.writes && sites.access(step.site).writes()) shown.action += ", failed";
      const std::optional<std::size_t> source = source_of(index);
      shown.read_from = !step.reads                ? event::reads_nothing
                        : !source                  ? event::reads_initial
                        : places.contains(*source) ? places[*source]
                                                   : event::reads_unshown;
    }
    return made;
  }

 private:
  [[nodiscard]] std::vector<std::size_t> matching(const site& place) const {
    constexpr std::size_t kMost = 512;
    std::vector<std::size_t> found;
    // An atomic is noted just after it is checked.
    for (std::size_t index = std::min(steps_.size() - 1, place.origin.events_before) + 1;
         index-- > 0 && found.size() < kMost;) {
      const Step& step = steps_[index];
      if (step.instruction == place.origin.instruction &&
          step.thread == ThreadId{place.origin.block, place.origin.thread})
        found.push_back(index);
    }
    return found;
  }

  void keep_fault(std::size_t index) {
    kept_.insert(index);
    at_fault_.insert(index);
  }

  bool keep_pair(const site& first, const site& second) {
    const std::vector<std::size_t> earlier = matching(first);
    for (const std::size_t later : matching(second)) {
      const auto partner = std::ranges::find_if(
          earlier, [&](std::size_t index) { return index != later && overlap(steps_[index], steps_[later]); });
      if (partner == earlier.end()) continue;
      keep_fault(*partner);
      keep_fault(later);
      return true;
    }
    return false;
  }

  void keep_last(const site& place) {
    if (const std::vector<std::size_t> all = matching(place); !all.empty()) keep_fault(all.front());
  }

  /// Keeps the thread's nearest few synchronizing events, and its nearest access to the same location.
  void keep_context(std::size_t fault, std::ptrdiff_t direction) {
    constexpr std::size_t kSynchronizing = 3;
    const Step& faulty = steps_[fault];
    std::set<Pc> synchronizing;
    bool has_neighbour = false;
    for (std::size_t index = fault + direction; index < steps_.size() && synchronizing.size() < kSynchronizing;
         index += direction) {
      const Step& step = steps_[index];
      if (step.kind == Kind::block_barrier ? step.thread.block != faulty.thread.block : step.thread != faulty.thread)
        continue;
      const bool is_plain = step.kind == Kind::access && sites.access(step.site).is_plain();
      if (is_plain ? overlap(step, faulty) && !std::exchange(has_neighbour, true)
                   : synchronizing.insert(step.instruction).second)
        kept_.insert(index);
    }
  }

  /// The latest store to the location; for an atomic load, which may be stale, the latest that left its value.
  [[nodiscard]] std::optional<std::size_t> source_of(std::size_t load) const {
    const Step& reading = steps_[load];
    for (std::size_t index = load; reading.reads && index-- > 0;) {
      const Step& step = steps_[index];
      if (!step.writes || !overlap(step, reading)) continue;
      if (!reading.operation || step.size != reading.size || step.bits[0] == reading.found) return index;
    }
    return std::nullopt;
  }

  std::span<const Step> steps_;
  std::set<std::size_t> kept_;
  std::set<std::size_t> at_fault_;
};

}  // namespace

void Witness::collect_stored_value() {
  if (unlanded_) copy_from_memory(steps_[*std::exchange(unlanded_, std::nullopt)]);
}

void Witness::add(const Entry& entry) {
  Step step;
  static_cast<Entry&>(step) = entry;
  step.instruction = entry.kind >= Kind::block_barrier ? entry.barrier : sites.stack(entry.site).front();
  const Access access = sites.access(entry.site);
  if (entry.kind == Kind::access) {
    step.reads = access.reads();
    step.writes = entry.operation ? entry.operation->writes_over(entry.found) : access.writes();
    const std::optional<Allocation> owner = nearest_allocation(*entry.block, entry.offset);
    step.location = owner ? describe_element(*owner, entry.offset, entry.size) : "invalid memory";
    copy_from_memory(step);
    if (entry.operation && !step.writes) step.bits[0] = entry.found;
  }

  if (unlanded_) {
    Step& store = steps_[*unlanded_];
    // A struct copy announces its store, then its load, and then lands.
    const bool is_copy = *unlanded_ + 1 == steps_.size() && store.thread == step.thread && step.reads &&
                         store.size == step.size && store.size > 4 && !step.operation;
    if (!is_copy) collect_stored_value();
    if (step.operation && step.reads && step.writes && step.offset == store.offset) store.bits[0] = step.found;
  }
  if (step.writes && !step.operation) unlanded_ = steps_.size();
  steps_.push_back(std::move(step));
}

void Witness::attach_to(std::vector<finding>& findings, const Task& task) {
  collect_stored_value();
  if (steps_.empty()) return;
  for (finding& found : findings) found.witness = Cut(steps_, found).events(task);
}

}  // namespace warpcheck::sim
