// Whether two accesses race, and how badly.
#include <algorithm>

#include "sim/checks/block_checks.hpp"
#include "sim/checks/race_report.hpp"
#include "sim/checks/signals.hpp"

namespace warpcheck::sim {

bool BlockChecks::check_against(const Event& event, Record earlier) {
  const Space space = space_of(event.offset);
  if (order_.is_settled(space, earlier)) return false;
  const ThreadIndex thread = event.epoch.thread;
  if (!is_set(earlier)) {
    const Epoch epoch = order_.epoch_of(space, earlier);
    return !order_.precedes(epoch, thread) && check_member(event, earlier, epoch).has_value();
  }

  ClearedSet& cleared = cleared_sets_.at(mix(earlier, 0) >> 61U);
  if (cleared.set == earlier && cleared.space == space && (cleared.thread == kWholeBlock || cleared.thread == thread)) {
    return false;
  }
  bool races = false;
  SiteId warned_of = 0;
  bool precedes_thread = true;
  bool precedes_block = true;
  for_each_member(space, earlier, [&](Record member) {
    const Epoch epoch = order_.epoch_of(space, member);
    precedes_block = precedes_block && order_.precedes_block(epoch);
    if (precedes_block || order_.precedes(epoch, thread)) return true;
    precedes_thread = false;
    if (races && site_of(member) == warned_of) return true;
    const std::optional<severity> level = check_member(event, member, epoch);
    if (!level) return true;
    races = true;
    warned_of = site_of(member);
    // An error may lie behind a warning.
    return *level != severity::error;
  });
  if (precedes_thread) cleared = {earlier, precedes_block ? kWholeBlock : thread, space};
  return races;
}

/// For a member that conflicts with the event and does not happen before it. Empty if they do not race.
std::optional<severity> BlockChecks::check_member(const Event& event, Record member, const Epoch& epoch) {
  const ordering_rules& rules = task_->rules();
  const Access earlier = sites.access(site_of(member));
  const Access current = sites.access(event.site);
  const auto race = [&](finding_kind kind, severity level, SiteId culprit = 0) {
    note_race(event, member, kind, level, culprit);
    return level;
  };
  if (earlier.frees() || current.frees()) return race(finding_kind::use_after_free, severity::error);
  const scope distance = order_.seat_of(epoch).distance_to(order_.seat_of(event.epoch));
  const bool earlier_reaches = distance <= meaning_of(earlier, rules).reach;
  const bool both_strong = !earlier.is_plain() && !current.is_plain();
  const bool both_update = earlier.reads() && earlier.writes() && current.reads() && current.writes();
  const bool same_bytes = earlier.size() == current.size() || both_update;

  if (both_strong && same_bytes) {
    if (!earlier_reaches) return race(finding_kind::scope_race, severity::error, site_of(member));
    if (distance > meaning_of(current, rules).reach) return race(finding_kind::scope_race, severity::error, event.site);
    const auto is_bare_store = [](Access access) {
      return access.strength() == Strength::volatile_access && access.writes();
    };
    if (!is_bare_store(earlier) && !is_bare_store(current)) return std::nullopt;
  }
  if (rules.observation_orders && !earlier.is_plain() && earlier.writes() && earlier_reaches && current.is_plain() &&
      has_observed_latest(event)) {
    return std::nullopt;
  }
  if (const SiteId culprit = order_.narrow_scope_behind(epoch, event.epoch.thread)) {
    return race(finding_kind::scope_race, severity::error, culprit);
  }
  if (both_strong && same_bytes) {
    const bool assumes_lock_step = space_of(event.offset) == Space::shared && distance == scope::warp &&
                                   earlier.strength() != Strength::atomic && current.strength() != Strength::atomic &&
                                   earlier.writes() != current.writes();
    return race(finding_kind::data_race, assumes_lock_step ? severity::error : severity::warning);
  }
  const auto [low, high] = std::minmax({site_of(member), event.site});
  const bool values_decide = earlier.is_plain() && current.is_plain() && earlier.writes() && current.writes() &&
                             runs_on_worker() && event.size <= landing_.before.size() &&
                             find_tally({finding_kind::data_race, severity::error, low, high, distance}) == nullptr;
  if (!values_decide) return race(finding_kind::data_race, severity::error);
  if (!landing_.rival) landing_.rival = member;
  return severity::error;
}

bool BlockChecks::has_observed_latest(const Event& event) const {
  const Control version = version_at(event.offset);
  return find_observation(event, [&](const Observation& seen) {
           return word_cell(seen.offset) == word_cell(event.offset) && seen.version == version;
         }) != nullptr;
}

/// A read in this block by which the two sides of a race seem meant to be ordered.
const BlockChecks::Observation* BlockChecks::hand_off_attempt(const Event& event, const Epoch& earlier) const {
  return find_observation(event, [&](const Observation& seen) {
    if (word_cell(seen.offset) == word_cell(event.offset)) return false;
    const Space space = space_of(seen.offset);
    if (space == Space::shared && earlier.block != order_.serial()) return false;
    const abi::operation op = sites.access(seen.site).op();
    const bool is_flag_or_lock = op <= abi::operation::compare_exchange;
    const Cell cell = (state_at(seen.offset) & kSplit) != 0 ? byte_cell(seen.offset) : word_cell(seen.offset);
    bool signalled = false;
    for_each_member(space, record_at(Plane::strong_writes, cell).load(), [&](Record write) {
      const Epoch writer = order_.epoch_of(space, write);
      signalled = is_flag_or_lock || (writer.block == earlier.block && writer.time >= earlier.time);
      return !signalled;
    });
    return signalled;
  });
}

void BlockChecks::note_race(const Event& event, Record member, finding_kind kind, severity level, SiteId culprit) {
  const Epoch earlier = order_.epoch_of(space_of(event.offset), member);
  const auto [low, high] = std::minmax({site_of(member), event.site});
  const scope distance = order_.seat_of(earlier).distance_to(order_.seat_of(event.epoch));
  Fault& fault = note({kind, level, low, high, distance}, [&] {
    Race race{.earlier = earlier,
              .earlier_site = site_of(member),
              .later = event,
              .level = level,
              .distance = distance,
              .narrow_scope = culprit,
              .hand_off = order_.unacquired_read_of(earlier)};
    race.lacks_acquire = race.hand_off != 0;
    if (const Observation* attempt = race.lacks_acquire ? nullptr : hand_off_attempt(event, earlier)) {
      const ThreadSync* sync = order_.sync_of(attempt->thread);
      race.lacks_release = !order_.may_be_released(earlier);
      race.lacks_acquire = !meaning_of(sites.access(attempt->site), task_->rules()).acquires &&
                           (sync == nullptr || !sync->has_acquire_fence);
      race.hand_off = attempt->site;
      race.signal = signals.seen_by(attempt->offset, attempt->site);
    }
    return describe_race(race, task_->task(), *block_);
  });
  task_->log().add_pair(fault, {earlier.block, earlier.thread}, {event.epoch.block, event.epoch.thread});
}

}  // namespace warpcheck::sim
