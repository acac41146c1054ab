#pragma once

#include "sim/checks/record.hpp"
#include "sim/checks/split_updates.hpp"
#include "sim/engine/block.hpp"
#include "sim/order/task.hpp"

namespace warpcheck::sim {

struct Race {
  Epoch earlier;
  SiteId earlier_site;
  Event later;
  severity level;
  scope distance;       ///< the narrowest scope that holds both threads
  SiteId narrow_scope;  ///< of a scope race
  SiteId hand_off;      ///< the read that seems meant to order the two
  SiteId signal = 0;    ///< the write that it seems meant to see
  bool lacks_release = false;
  bool lacks_acquire = false;
};

/// `task` and `block` are those of the later access.
finding describe_race(const Race& race, const Task& task, const Block& block);

/// `rival` is another thread's update that started from the same value, if one is known.
finding describe_split_update(const SplitUpdate& overtaken, const SplitUpdate* rival, const Task& task);

}  // namespace warpcheck::sim
