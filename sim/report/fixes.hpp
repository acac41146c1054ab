// Advice as changes to the source. Each function knows the usual ways of writing its line, and gives no edit for
// any other: a wrong change is worse than none.
#pragma once

#include <string>
#include <vector>
#include <warpcheck/report.hpp>

namespace warpcheck::sim {

using Fix = std::vector<edit>;

Fix fence_before(const source_line& signal, const std::string& fence);
/// After the whole loop, if the line starts one.
Fix fence_after(const source_line& read, const std::string& fence);
Fix widen(const source_line& narrow, scope needed);
/// For a line that stores to one place, or updates it, from several threads.
Fix make_atomic(const source_line& store, abi::dialect spoken);
/// Puts an add whose result is not used in place of the load before it.
Fix join_update(const source_line& load, const source_line& update);

/// Both; or none, if either is missing or they change one line differently.
Fix together(Fix one, const Fix& other);

}  // namespace warpcheck::sim
