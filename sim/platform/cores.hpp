#pragma once

#include <sched.h>

#include <algorithm>
#include <thread>

namespace warpcheck {

/// Those that this process may run on.
inline unsigned available_cores() {
#ifdef __APPLE__
  return std::max(1U, std::thread::hardware_concurrency());
#else
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? static_cast<unsigned>(CPU_COUNT(&allowed)) : CPU_SETSIZE;
#endif
}

/// For the value of `--jobs`, which is 0 by default.
inline unsigned cores_for(unsigned jobs) {
  static const unsigned all = available_cores();
  return jobs > 0 ? jobs : all;
}

}  // namespace warpcheck
