// ThreadSanitizer cannot see how the packaged oneTBB and libgomp order threads, so it is told.
#pragma once

#include <functional>

#ifdef WARPCHECK_UNDER_TSAN
#include <sanitizer/tsan_interface.h>
#define WARPCHECK_TELL_TSAN(what, token) __tsan_##what(token)
#else
#define WARPCHECK_TELL_TSAN(what, token) static_cast<void>(token)
#endif

namespace warpcheck::sim {

/// `spread` gets a function, to call with each index.
template <class Spread>
void fork_and_join(const std::function<void(unsigned)>& work, Spread spread) {
  char fork = 0;
  char join = 0;
  WARPCHECK_TELL_TSAN(release, &fork);
  spread([&](unsigned index) {
    WARPCHECK_TELL_TSAN(acquire, &fork);
    work(index);
    WARPCHECK_TELL_TSAN(release, &join);
  });
  WARPCHECK_TELL_TSAN(acquire, &join);
}

}  // namespace warpcheck::sim
