// Sequential consistency, after Lamport: all accesses take place in one order, which keeps each thread's own.
//
// Departures: scopes and orders are ignored. A struct is still several accesses, and so can tear.
#include "models/models.hpp"

namespace warpcheck::models {
namespace {

void axioms(const execution& x, judgement& require) {
  const relation from_read = x.reads_from.inverse() * x.write_order;
  require.unopposed("Atomicity", from_read * x.write_order, x.update.inverse());
  require.acyclic("One order", x.program_order | x.barrier | x.reads_from | x.write_order | from_read);
  require.race_free(ordered_by_any_atomic(x));
}

}  // namespace

relation ordered_by_any_atomic(const execution& x) {
  const relation synchronizes = x.strong * x.reads_from * x.strong;
  return x.strong * x.same_location * x.strong | (x.program_order | x.barrier | synchronizes).closure();
}

const model kSc{.name = "sc",
                .rules = {.scopes_apply = false,
                          .every_atomic_synchronizes = true,
                          .volatile_is_relaxed = true,
                          .stale_loads = staleness::never},
                .axioms = axioms};

}  // namespace warpcheck::models
