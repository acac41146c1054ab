// Scoped C++, as libcu++, HIP and SYCL promise it: C++20's model, in which atomics are atomic, and synchronize, only
// where each scope holds the other thread. A warp, or sub-group, is a scope.
//
// Departures: a race, which C++ leaves undefined, is reported and then behaves as relaxed accesses would. Thin air is
// ruled out by dependencies. The seq_cst order is one over all scopes, which forbids more than narrow scopes promise.
#include "models/models.hpp"

namespace warpcheck::models {
namespace {

void axioms(const execution& x, judgement& require) {
  const relation& po = x.program_order;
  const relation atomic = po | po.inverse() | x.strong * x.in_scope * x.strong;
  const relation observed = atomic & x.reads_from;
  const relation release =
      (x.releases & x.writes) * relation(po.size()).optional() | (atomic & (x.releases & x.fences) * po);
  const relation acquire = relation(po.size()).optional() * (x.acquires & x.reads) | po * (x.acquires & x.fences);
  const relation synchronizes_with = atomic & release * observed * (x.update * observed).closure().optional() * acquire;
  const relation happens_before = (po | x.barrier | synchronizes_with).closure();

  const relation from_read = x.reads_from.inverse() * x.write_order;
  const relation coherence_before = (x.reads_from | x.write_order | from_read).closure();
  const event_set sc_fences = x.seq_cst & x.fences;
  const relation same = x.seq_cst * relation(po.size()).optional();
  const relation sequenced = (po | x.barrier).closure();
  const relation strongly_before =
      sequenced | sequenced * happens_before * sequenced | (happens_before & x.same_location);
  const relation single_order =
      x.seq_cst * strongly_before * x.seq_cst |
      (same | sc_fences * happens_before) * coherence_before * (same | happens_before * sc_fences);

  require.unopposed("Coherence", happens_before, coherence_before.optional());
  require.unopposed("Atomicity", (atomic & from_read) * (atomic & x.write_order), x.update.inverse());
  require.acyclic("Single total order", single_order);
  require.acyclic("No thin air", x.reads_from | x.dependency);
  require.race_free(atomic | happens_before);
}

}  // namespace

const model kCxx{.name = "cxx", .rules = {.warp_is_a_scope = true}, .axioms = axioms};

}  // namespace warpcheck::models
