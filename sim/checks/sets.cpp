// Keeping the sets of unordered accesses small: a member is dropped when another would expose every race that it would.
#include <algorithm>

#include "sim/checks/block_checks.hpp"

namespace warpcheck::sim {

bool BlockChecks::is_irregular(Space space, Record record) const {
  if (is_set(record)) return (node_of(space, record).member & kMarkBit) != 0;
  const Access access = sites.access(site_of(record));
  const scope needed = space == Space::shared ? scope::block : scope::device;
  if (access.is_plain() || meaning_of(access, task_->rules()).reach < needed) return true;
  if (access.strength() != Strength::atomic && (access.writes() || space == Space::shared)) return true;
  return space == Space::global && !task_->task().owns(history.epoch_of(record).block);
}

bool BlockChecks::conflicts_with_as_much(Space space, Record kept, Record dropped) const {
  const Access one = sites.access(site_of(kept));
  const Access other = sites.access(site_of(dropped));
  if (one.is_plain() || other.is_plain()) return one.is_plain() && other.is_plain();
  if (one.strength() != other.strength() || one.size() != other.size() || one.reach() != other.reach()) return false;
  const scope reach = meaning_of(one, task_->rules()).reach;
  const auto seat = [&](Record record) { return order_.seat_of(order_.epoch_of(space, record)); };
  if (reach == scope::system || (space == Space::shared && reach >= scope::block)) return true;
  return seat(kept).distance_to(seat(dropped)) <= reach;
}

Record BlockChecks::make_node(Space space, Record member, Record rest) {
  RecentNode& recent = recent_nodes_.at(mix(member, rest) >> 60U);
  if (recent.member == member && recent.rest == rest && recent.space == space) return recent.set;

  const Record first_of_rest = is_set(rest) ? node_of(space, rest).member : rest;
  const bool irregular = is_irregular(space, member) || is_irregular(space, rest) ||
                         sites.access(site_of(member)).size() != sites.access(site_of(first_of_rest)).size();
  const SetNode node{irregular ? member | kMarkBit : member, rest};
  std::uint32_t index = 0;
  if (space == Space::shared) {
    index = static_cast<std::uint32_t>(shared_nodes_.size());
    if (index < kNodeLimit) shared_nodes_.push_back(node);
  } else {
    if (next_node_ % NodePool::kChunk == 0) next_node_ = task_->take_nodes();
    index = next_node_ == 0 ? kNodeLimit : next_node_++;
    if (index < kNodeLimit) global_nodes_[index] = node;
  }
  if (index == kNodeLimit) {
    task_->log().add_gap("more than 2^26 unordered accesses had to be remembered at once");
    return rest;
  }
  recent = {member, rest, (std::max(member, rest) & kTickMask) | Record{index} << 1U | kSetBit, space};
  return recent.set;
}

Record BlockChecks::with_member(Space space, Record set, Record member) {
  // Deep enough for a lane to find its own record under those of the rest of its warp.
  constexpr unsigned kSearchDepth = 40;
  const Epoch epoch = order_.epoch_of(space, member);
  unsigned depth = 0;
  bool is_covered = false;
  for_each_member(space, set, [&](Record other) {
    const Epoch other_epoch = order_.epoch_of(space, other);
    is_covered = order_.outlasts(other_epoch, epoch) && conflicts_with_as_much(space, other, member);
    depth += other_epoch.block == epoch.block ? 1 : kSearchDepth / 4;
    return !is_covered && depth < kSearchDepth;
  });
  if (is_covered) return set;

  // The thread's knowledge of other blocks is as it was at the access; that of its own may have grown since.
  const bool is_now = epoch.time == order_.now().time && epoch.thread == order_.now().thread;
  const auto is_superseded = [&](Record other) {
    const Epoch other_epoch = order_.epoch_of(space, other);
    return (order_.outlasts(epoch, other_epoch) ||
            ((is_now || other_epoch.block != epoch.block) && order_.precedes(other_epoch, epoch.thread))) &&
           conflicts_with_as_much(space, member, other);
  };
  while (set != 0) {
    if (order_.is_stale(space, set)) return member;
    const Record first = is_set(set) ? node_of(space, set).member : set;
    if (!order_.is_stale(space, first) && !is_superseded(first)) break;
    set = is_set(set) ? node_of(space, set).rest : 0;
  }
  return set == 0 ? member : make_node(space, member, is_set(set) ? set : set & ~kMarkBit);
}

Record BlockChecks::summary_of(Record set) const {
  if (is_irregular(Space::global, set)) return set;
  constexpr unsigned kSearchDepth = 8;
  Record kept = 0;
  unsigned depth = 0;
  for_each_member(Space::global, set, [&](Record member) {
    if (order_.is_dead_end_in_task(member)) kept = member & ~kMarkBit;
    return kept == 0 && ++depth < kSearchDepth;
  });
  if (kept == 0) return set;
  for_each_member(Space::global, set, [&](Record member) {
    if (!order_.outlasts(history.epoch_of(kept), history.epoch_of(member)) ||
        !conflicts_with_as_much(Space::global, kept, member))
      kept = 0;
    return kept != 0;
  });
  return kept != 0 ? kept : set;
}

void BlockChecks::defer_read(Space space, Cell cell, Record record) {
  std::vector<DeferredRead>& deferred = deferred_[space];
  std::uint32_t& recent = deferred_filter_.at(cell % deferred_filter_.size());
  if (recent < deferred.size() && deferred[recent].cell == cell &&
      order_.outlasts(order_.epoch_of(space, deferred[recent].record), order_.now())) {
    return;
  }
  recent = static_cast<std::uint32_t>(deferred.size());
  deferred.push_back({cell, record});
}

void BlockChecks::limit_deferred_reads() {
  constexpr std::size_t kLimit = 1U << 21U;
  if (deferred_[Space::shared].size() + deferred_[Space::global].size() > kLimit) settle_deferred();
}

void BlockChecks::settle_if_marked(Offset offset, std::size_t size) {
  const Space space = space_of(offset);
  if (deferred_[space].empty()) return;
  bool marked = false;
  for_each_cell(offset, size, [&](Cell cell) { marked = marked || is_marked(record_at(Plane::reads, cell).load()); });
  if (marked) settle_deferred(space);
}

// Runs before the block releases or acquires, so a write by another block that the reader does not know is a race.
// The block's own writes settle the reads first.
void BlockChecks::settle_deferred(Space space) {
  for (const DeferredRead& read : deferred_[space]) {
    const Cell deferred_cell = read.cell;
    const Record record = read.record;
    const Offset offset = offset_of_cell(deferred_cell);
    const Event event{offset, deferred_cell < kWordCount ? kWordSize : 1, site_of(record),
                      order_.epoch_of(space, record)};
    approach(offset, 1);
    const auto add_to = [&](Cell cell) {
      const auto reads = record_at(Plane::reads, cell);
      for (Record found = reads.load(); found != kSplitRecord;) {
        const Record joined = with_member(space, found, record);
        if (joined == found || reads.compare_exchange_strong(found, is_set(joined) ? joined : joined | kMarkBit)) {
          return true;
        }
      }
      return false;
    };
    const auto check_writes = [&](Cell cell) {
      for (const auto& [plane, flag] : {std::pair(Plane::writes, kWritten), std::pair(Plane::strong_writes, kStrong)}) {
        if (space == Space::shared || (state_at(offset) & flag) == 0) continue;
        const Record writes = record_at(plane, cell).load();
        if (writes == kSplitRecord) return false;
        for_each_member(space, writes, [&](Record write) {
          const Epoch epoch = history.epoch_of(write);
          if (epoch.block != order_.serial() && !order_.precedes(epoch, event.epoch.thread)) {
            check_member(event, write, epoch);
          }
          return true;
        });
      }
      return true;
    };
    if (add_to(deferred_cell) && check_writes(deferred_cell)) continue;
    const WordLock split_is_over(offset, kWordSize);
    for_each_cell(offset, kWordSize, [&](Cell cell) { return add_to(cell) && check_writes(cell); });
  }
  deferred_[space].clear();
}

}  // namespace warpcheck::sim
