// Total store order, as on x86: only a load may pass an earlier store. It shows why a kernel worked on a laptop.
//
// Departures: scopes are ignored, and the compiler reorders nothing. Updates and seq_cst fences drain the store buffer.
#include "models/models.hpp"

namespace warpcheck::models {
namespace {

void axioms(const execution& x, judgement& require) {
  const relation& po = x.program_order;
  const relation from_read = x.reads_from.inverse() * x.write_order;
  const event_set drains = (x.fences & x.seq_cst) | x.update.image(x.reads) | x.update.inverse().image(x.writes);
  const relation passes = (x.writes & ~drains) * po * (x.reads & ~drains);
  const event_set matters = ~x.fences | drains;
  const relation kept = matters * (po - passes) * matters | po.optional() * x.barrier * po.optional();

  require.acyclic("Coherence", (po & x.same_location) | x.reads_from | x.write_order | from_read);
  require.unopposed("Atomicity", from_read * x.write_order, x.update.inverse());
  require.acyclic("Total store order", kept | (x.reads_from - po) | x.write_order | from_read);
  require.race_free(ordered_by_any_atomic(x));
}

}  // namespace

const model kTso{.name = "tso",
                 .rules = {.scopes_apply = false,
                           .every_atomic_synchronizes = true,
                           .volatile_is_relaxed = true,
                           .seq_cst_is_a_fence = true,
                           .stale_loads = staleness::by_store_buffers},
                 .axioms = axioms};

}  // namespace warpcheck::models
