#include "sim/checks/race_report.hpp"

#include <fmt/format.h>

#include "sim/checks/describe.hpp"
#include "sim/report/fixes.hpp"
#include "sim/report/merge.hpp"
#include "sim/report/render.hpp"
#include "sim/report/spelling.hpp"

namespace warpcheck::sim {
namespace {

std::string_view who_races(const Race& race, bool across_tasks) {
  if (race.distance == scope::system) return "the host and the device";
  if (across_tasks) return "two streams";
  if (race.distance == scope::device) return "two blocks";
  return race.distance == scope::block ? "two warps of a block" : "two lanes of a warp";
}

site line_of(SiteId id) { return describe_site(sites.stack(id), {}, {}); }

void explain_scope(const Race& race, finding& result) {
  const Access narrow = sites.access(race.narrow_scope);
  const scope needed = std::max(race.distance, scope::block);
  const bool is_one_of_the_two = race.narrow_scope == race.earlier_site || race.narrow_scope == race.later.site;
  const std::string line = describe_line(sites.stack(race.narrow_scope));
  result.cause = line;
  result.message += fmt::format(": {} scope is too narrow", name_of(narrow.reach()));
  if (!is_one_of_the_two) {
    result.sites.push_back(describe_site(sites.stack(race.narrow_scope), describe_access(narrow), "too narrow"));
  }
  result.help = fmt::format("widen the {} at {} to {} scope", narrow.size() == Access::kAggregate ? "fence" : "atomic",
                            line, name_of(needed));
  result.fix = widen(line_of(race.narrow_scope), needed);
  const SiteId other = race.narrow_scope == race.earlier_site ? race.later.site : race.earlier_site;
  if (is_one_of_the_two && !sites.access(other).is_plain() && sites.access(other).reach() < race.distance)
    result.fix = together(result.fix, widen(line_of(other), needed));
}

void explain_hand_off(const Race& race, abi::dialect spoken, finding& result) {
  const std::string read = describe_line(sites.stack(race.hand_off));
  const std::string fence = spell_fence(spoken, race.distance);
  const std::string release =
      race.signal != 0 ? fmt::format("put {} before the signal at {} (or make that a release)", fence,
                                     describe_line(sites.stack(race.signal)))
                       : fmt::format("put {} after {}, before the atomic that signals (or make that a release)", fence,
                                     format_line(result.sites[0]));
  const std::string acquire = fmt::format("put {} after the read at {} (or make that an acquire)", fence, read);
  result.cause = read;
  const bool both = race.lacks_release && race.lacks_acquire;
  result.notes.push_back(fmt::format("the hand-off at {} lacks {}", read,
                                     both                 ? "both its release and its acquire"
                                     : race.lacks_release ? "its release"
                                                          : "its acquire"));
  result.help = both ? release + ", and " + acquire : race.lacks_release ? release : acquire;

  // A fence has to go between two lines.
  const auto shares_line = [&](SiteId id) { return names_all_lines(result, {.sites = {line_of(id)}}); };
  const Fix releasing =
      race.signal == 0 || shares_line(race.signal) ? Fix() : fence_before(line_of(race.signal), fence);
  Fix acquiring = shares_line(race.hand_off) ? Fix() : fence_after(line_of(race.hand_off), fence);
  if (both && !releasing.empty() && !acquiring.empty() && releasing.front().line == acquiring.front().line &&
      race.signal == race.hand_off) {
    const std::string& text = releasing.front().text;
    acquiring.front().text.insert(0, text.substr(0, text.find('\n') + 1));
    result.fix = acquiring;
  } else {
    result.fix = both ? together(releasing, acquiring) : race.lacks_release ? releasing : acquiring;
  }
}

std::string help_for(const Race& race, const finding& result, abi::dialect spoken, bool across_tasks) {
  const Access earlier = sites.access(race.earlier_site);
  const Access later = sites.access(race.later.site);
  if (race.distance == scope::system) return "synchronize with the stream before the host touches this memory";
  if (across_tasks && spoken == abi::dialect::sycl)
    return "use an in-order queue, or make one command depend on the other's event";
  if (across_tasks)
    return "use one stream, or make one wait for the other with cudaEventRecord and cudaStreamWaitEvent";
  const std::string apart = race.distance == scope::device
                                ? "order the two by separate launches or a grid barrier; a block barrier is not enough"
                                : fmt::format("put {} between the two", spell_barrier(spoken, race.distance));
  if (!earlier.is_plain() && !later.is_plain()) {
    if (earlier.size() != later.size()) return "use atomics of one size on this location";
    return race.level == severity::error ? fmt::format("lanes do not run in lock step: {}", apart)
                                         : "use atomic loads and stores, with release and acquire if they hand data on";
  }
  if (!earlier.is_plain() || !later.is_plain()) return "make the plain access atomic too, or " + apart;
  if (earlier.writes() && later.writes()) return "make the stores atomic (no exchange is needed), or " + apart;
  const bool one_line = result.sites[0].line == result.sites[1].line && result.sites[0].file == result.sites[1].file;
  return one_line ? fmt::format("if the line updates one location, use one atomic such as {}; otherwise {}",
                                spell_atomic_add(spoken), apart)
                  : apart;
}

}  // namespace

finding describe_race(const Race& race, const Task& task, const Block& block) {
  const bool across_tasks = !task.owns(race.earlier.block);
  const Task& earlier_task = across_tasks ? *live_tasks().owner_of(race.earlier.block) : task;
  const Access earlier = sites.access(race.earlier_site);
  const Access later = sites.access(race.later.site);
  finding result{.sites = {describe_site(race.earlier_site, earlier_task, race.earlier.block, race.earlier.thread),
                           describe_site(race.later.site, task, race.later.epoch.block, race.later.epoch.thread)}};
  if (const auto allocation = nearest_allocation(block, race.later.offset)) {
    result.memory = describe_memory(*allocation, race.later.offset);
  }
  for (const auto& [side, owner] :
       {std::pair(&result.sites.front(), &earlier_task), std::pair(&result.sites.back(), &task)}) {
    if (across_tasks && owner->kind == TaskKind::kernel) side->actor += " of " + owner->name;
  }

  if (earlier.frees() || later.frees()) {
    result.message = "memory is freed while it may still be in use";
    result.help = "order the free after the last use: in the same stream, or by an event or a barrier";
    return result;
  }
  const std::string_view who = who_races(race, across_tasks);
  const bool both_store = earlier.writes() && later.writes();
  if (race.narrow_scope != 0) {
    result.message = fmt::format("{} access one location", who);
    explain_scope(race, result);
    return result;
  }
  if (both_store && earlier.is_plain() && later.is_plain()) {
    const bool can_tear = earlier.size() == Access::kAggregate || earlier.size() != later.size();
    const bool same_value = race.level == severity::warning;
    result.message = fmt::format("{} store {} one location, in no order", who, same_value ? "the same value to" : "to");
    if (!same_value) {
      result.notes.emplace_back(can_tear ? "the value can tear: a GPU stores an aggregate in parts, which may mix"
                                         : "the value cannot tear, but either store may win");
    }
  } else {
    result.message = fmt::format("{} {} one location, in no order", who, both_store ? "write" : "read and write");
  }
  if (race.lacks_release || race.lacks_acquire) {
    explain_hand_off(race, task.dialect, result);
  } else {
    result.help = help_for(race, result, task.dialect, across_tasks);
    // In CUDA, 64-bit atomics need a cast for some types.
    const bool has_atomics = later.size() == 4 || (later.size() == 8 && task.dialect >= abi::dialect::sycl);
    if (race.earlier_site == race.later.site && later.is_plain() && has_atomics && !across_tasks)
      result.fix = make_atomic(result.sites[1], task.dialect);
  }
  return result;
}

finding describe_split_update(const SplitUpdate& overtaken, const SplitUpdate* rival, const Task& task) {
  const Access update = sites.access(overtaken.update);
  const auto value = [&](std::uint64_t bits) { return describe_value(bits, overtaken.type, update.size()); };
  const auto [block, thread] = overtaken.thread;
  finding result{.kind = finding_kind::atomicity_violation,
                 .message = rival != nullptr ? "two threads took the same value: the load and the update are separate"
                                             : "a thread acts on a value that changes before its own update",
                 .sites = {describe_site(overtaken.load.site, task, block, thread),
                           describe_site(overtaken.update, task, block, thread)}};
  result.cause = format_line(result.sites[0]) + ' ' + format_line(result.sites[1]);
  result.sites[0].action += " gave " + value(overtaken.load.value);
  result.notes.push_back(rival != nullptr
                             ? fmt::format("in between, {} loaded {} too",
                                           describe_actor(task, rival->thread.block, rival->thread.thread),
                                           value(overtaken.load.value))
                             : fmt::format("in between, other threads changed it to {}", value(overtaken.found)));
  if (space_of(overtaken.load.offset) == Space::global) {
    result.memory = describe_memory(*allocations().nearest(overtaken.load.offset), overtaken.load.offset);
  }
  switch (update.op()) {
    case abi::operation::add:
    case abi::operation::inc:
      result.help = "take the value from the update itself: slot = counter.fetch_add(1)";
      result.fix = join_update(result.sites[0], result.sites[1]);
      break;
    case abi::operation::store:
    case abi::operation::exchange:
      result.help = "check and update in one step, with compare_exchange or an update such as fetch_add or fetch_max";
      break;
    default: result.help = "decide on the value that the update returns, not on the earlier load";
  }
  return result;
}

}  // namespace warpcheck::sim
