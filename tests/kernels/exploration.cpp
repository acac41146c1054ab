// Every outcome that a model allows, and no other.
#include "support.hpp"

using namespace test;

namespace {

using Outcomes = std::set<int>;

/// The kernel gets four zeroed cells and two results, which make the outcome's two digits.
template <class Kernel>
Outcomes explore(const std::string& model, Kernel kernel, unsigned threads = 2, const std::string& expected = "clean") {
  const device gpu({.model = model});
  const auto cells = gpu.zeros<int>(6);
  const auto found = gpu.explore(
      threads, 1, [=, cells = cells.data()](thread t) { kernel(static_cast<int>(t.global_x()), cells, cells + 4); },
      [&] { return 10 * cells.read()[4] + cells.read()[5]; });
  CHECK_VERDICT(found.report, expected);
  Outcomes outcomes;
  for (const auto& [outcome, events] : found.outcomes) outcomes.insert(outcome);
  return outcomes;
}

auto store_buffering(memory_order order) {
  return [=](int i, int* cells, int* results) {
    atomic_store(cells[i], 1, order);
    results[i] = atomic_load(cells[1 - i], order);
  };
}

}  // namespace

TEST_CASE("store buffering needs seq_cst, except under sc") {
  CHECK(explore("sc", store_buffering(memory_order::relaxed)) == Outcomes{1, 10, 11});
  for (const char* model : {"tso", "ptx", "cxx"}) {
    CAPTURE(model);
    CHECK(explore(model, store_buffering(memory_order::acq_rel)) == Outcomes{0, 1, 10, 11});
    CHECK(explore(model, store_buffering(memory_order::seq_cst)) == Outcomes{1, 10, 11});
  }
}

TEST_CASE("load buffering happens, and thin air does not") {
  const auto buffering = [](int i, int* cells, int* results) {
    results[i] = atomic_load(cells[i]);
    atomic_store(cells[1 - i], 1);
  };
  const auto thin_air = [](int i, int* cells, int* results) {
    results[i] = atomic_load(cells[i]);
    if (results[i] == 1) atomic_store(cells[1 - i], 1);
  };
  CHECK(explore("tso", buffering) == Outcomes{0, 1, 10});
  for (const char* model : {"ptx", "cxx"}) {
    CHECK(explore(model, buffering) == Outcomes{0, 1, 10, 11});
    CHECK(explore(model, thin_air) == Outcomes{0});
  }
}

TEST_CASE("atomics whose scopes exclude each other lose updates") {
  const auto add = [](scope reach) {
    return [=](int, int*, int* results) { atomic_add(results[1], 1, memory_order::relaxed, reach); };
  };
  CHECK(explore("ptx", add(scope::device)) == Outcomes{2});
  CHECK(explore("ptx", add(scope::block), 2, "scope-race") == Outcomes{1, 2});
}

TEST_CASE("a spin lock is explored to the end") {
  const auto count = [](int, int* cells, int* results) {
    while (atomic_cas(cells[0], 0, 1, memory_order::acquire) != 0) {
    }
    results[1] += 1;
    atomic_store(cells[0], 0, memory_order::release);
  };
  CHECK(explore("ptx", count, 3) == Outcomes{3});
}

TEST_CASE("a search that is cut short says so") {
  const device gpu({.budget = 10});
  const auto cell = gpu.zeros<int>(1);
  const auto add = [cell = cell.data()](thread) { atomic_add(*cell, 1); };
  CHECK(mentions(gpu.explore(1, 8, add, [] { return 0; }).report, "budget"));
  CHECK(mentions(gpu.explore(1, 65, add, [] { return 0; }).report, "more than 64 threads"));
}

TEST_CASE("a plain launch tries stale values, but only those that the model allows") {
  const auto pass_index = [](const std::string& model, memory_order order) {
    const device gpu({.model = model});
    const auto cells = gpu.upload<int>({-1, 0});
    return gpu.launch(2, 1, [=, cells = cells.data()](thread t) {
      if (t.global_x() == 0) {
        atomic_store(cells[0], 1);
        atomic_store(cells[1], 1, order);
      } else if (atomic_load(cells[1], order) == 1) {
        atomic_load(cells[atomic_load(cells[0])]);
      }
    });
  };
  CHECK_VERDICT(pass_index("ptx", memory_order::relaxed), "out-of-bounds");
  CHECK_VERDICT(pass_index("ptx", memory_order::acq_rel), "clean");
  CHECK_VERDICT(pass_index("sc", memory_order::relaxed), "clean");
}

TEST_CASE("a plain launch tries store buffering under tso, and not under sc") {
  const auto buffer_stores = [](const std::string& model) {
    const device gpu({.model = model});
    const auto cells = gpu.zeros<int>(3);
    return gpu.launch(2, 1, [cells = cells.data()](thread t) {
      atomic_store(cells[t.global_x()], 1);
      if (atomic_load(cells[1 - t.global_x()]) == 0 && atomic_add(cells[2], 1) == 1) cells[3] = 1;
    });
  };
  CHECK_VERDICT(buffer_stores("tso"), "out-of-bounds");
  CHECK_VERDICT(buffer_stores("sc"), "clean");
}
