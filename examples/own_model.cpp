// How do I add a memory model? Write its axioms, and give it to a device. This one is partial store order: as on x86 a
// load may pass an earlier store, and here so may a store to another location. That breaks message passing.
//
// expect: clean
#include <warpcheck/model.hpp>
#include <warpcheck/warpcheck.hpp>

#include "example.hpp"

namespace {

void partial_store_order(const warpcheck::execution& x, warpcheck::judgement& require) {
  const warpcheck::relation& po = x.program_order;
  const warpcheck::relation from_read = x.reads_from.inverse() * x.write_order;
  const warpcheck::relation kept = (x.reads | x.fences) * po | po * x.fences | x.barrier;
  require.acyclic("Coherence", (po & x.same_location) | x.reads_from | x.write_order | from_read);
  require.unopposed("Atomicity", from_read * x.write_order, x.update.inverse());
  require.acyclic("Partial store order", kept | (x.reads_from - po) | x.write_order | from_read);
  require.race_free(x.strong * x.same_location * x.strong | (po | x.barrier).closure());
}

bool flag_can_overtake_data(const warpcheck::device& device) {
  const auto cells = device.zeros<int>(3);
  const auto kernel = [cells = cells.data()] WARPCHECK_KERNEL(warpcheck::thread t) {
    if (t.global_x() == 0) {
      warpcheck::atomic_store(cells[0], 1);
      warpcheck::atomic_store(cells[1], 1);
    } else if (warpcheck::atomic_load(cells[1]) == 1) {
      cells[2] = warpcheck::atomic_load(cells[0]) == 0 ? 1 : 0;
    }
  };
  return device.explore(2, 1, kernel, [&] { return cells.read()[2]; }).outcomes.contains(1);
}

}  // namespace

int main() {
  const warpcheck::model pso{"pso", {}, partial_store_order};
  return example::verdict(flag_can_overtake_data(warpcheck::device({.own_model = &pso})) &&
                          !flag_can_overtake_data(warpcheck::device({.model = "tso"})));
}
