// NVIDIA's model, from chapter 8 of the PTX ISA, whose names it keeps.
//
// Departures: there are no proxies, clusters or mixed-size accesses. A compare-and-swap that fails only reads.
#include "models/models.hpp"

namespace warpcheck::models {
namespace {

void axioms(const execution& x, judgement& require) {
  const relation& po = x.program_order;
  const relation po_loc = po & x.same_location;
  const relation comparable = relation::of(po.size(), [&](std::size_t event) {
    return has(x.fences, event) ? ~event_set{0} : x.same_location[event] | x.fences;
  });
  const relation in_scope = po | po.inverse() | x.strong * x.in_scope * x.strong;
  const relation morally_strong = in_scope & comparable;

  const relation observed = morally_strong & x.reads_from;
  const relation observation = observed * (x.update * observed).closure().optional();
  const relation release_pattern =
      ((x.releases & x.writes) * po_loc.optional() | (x.releases & x.fences) * po) * (x.writes & x.strong);
  const relation acquire_pattern = (x.reads & x.strong & ~x.reductions) *
                                   (po_loc.optional() * (x.acquires & x.reads) | po * (x.acquires & x.fences));
  const relation fence_sc = morally_strong & x.fence_order;
  const relation synchronizes = (in_scope & release_pattern * observation * acquire_pattern) | fence_sc | x.barrier;
  const relation base_causality = (po | synchronizes).closure();
  const relation causality = observation.optional() * base_causality & x.same_location;

  // Writes that race are left unordered.
  const relation coherence = ((morally_strong | causality) & x.write_order).closure();
  const relation from_read = x.reads_from.inverse() * coherence;

  require.unopposed("Coherence", causality, x.write_order);
  require.unopposed("Fence-SC", fence_sc, base_causality);
  require.unopposed("Atomicity", (morally_strong & from_read) * (morally_strong & coherence), x.update.inverse());
  require.acyclic("No thin air", x.reads_from | x.dependency);
  require.acyclic("Sequential consistency per location",
                  po_loc | (morally_strong & (x.reads_from | coherence | from_read)));
  require.unopposed("Causality", causality, x.reads_from | from_read);
  require.race_free(morally_strong | causality);
}

}  // namespace

const model kPtx{.name = "ptx",
                 .rules = {.volatile_is_relaxed = true,
                           .observation_orders = true,
                           .release_covers_later_stores = true,
                           .seq_cst_is_a_fence = true,
                           .orders_fences = true},
                 .axioms = axioms};

}  // namespace warpcheck::models
