// What is a race, and what the report says of it.

#include "support.hpp"

using namespace test;

namespace {

struct HandOff {
  bool releases = true;
  bool acquires = true;
  scope fences = scope::device;
  scope flag = scope::device;
};

/// Thread 0 of block 0 hands a value to the thread with this global index.
report hand_off(const HandOff& how, unsigned reader, const std::string& model = "ptx") {
  const device gpu({.model = model});
  const auto cells = gpu.zeros<int>(3);
  return gpu.launch(2, 64, [=, cells = cells.data()](thread t) {
    if (t.global_x() == 0) {
      cells[0] = 1;
      if (how.releases) atomic_fence(memory_order::release, how.fences);
      atomic_store(cells[1], 1, memory_order::relaxed, how.flag);
    } else if (t.global_x() == reader) {
      while (atomic_load(cells[1], memory_order::relaxed, how.flag) == 0) {
      }
      if (how.acquires) atomic_fence(memory_order::acquire, how.fences);
      cells[2] = cells[0];
    }
  });
}

}  // namespace

TEST_CASE("a hand-off needs a release and an acquire, and the report says which is missing") {
  for (const unsigned reader : {1U, 32U, 64U}) {
    CAPTURE(reader);
    CHECK_VERDICT(hand_off({}, reader), "clean");
    CHECK(mentions(hand_off({.releases = false}, reader), "lacks its release"));
    CHECK(mentions(hand_off({.acquires = false}, reader), "lacks its acquire"));
    CHECK(mentions(hand_off({.releases = false, .acquires = false}, reader), "lacks both"));
  }
}

TEST_CASE("a scope must hold both threads") {
  CHECK_VERDICT(hand_off({.fences = scope::block, .flag = scope::block}, 32), "clean");
  const report narrow_fence = hand_off({.fences = scope::block}, 64);
  CHECK_VERDICT(narrow_fence, "scope-race");
  CHECK(mentions(narrow_fence, "widen the fence"));
  const report narrow_flag = hand_off({.flag = scope::block}, 64);
  CHECK_VERDICT(narrow_flag, "scope-race");
  CHECK(mentions(narrow_flag, "to device scope"));
}

TEST_CASE("models differ in what orders") {
  CHECK_VERDICT(hand_off({.releases = false, .acquires = false, .flag = scope::block}, 64, "sc"), "clean");
  CHECK_VERDICT(hand_off({.fences = scope::warp, .flag = scope::warp}, 32, "ptx"), "clean");
  CHECK_VERDICT(hand_off({.fences = scope::warp, .flag = scope::warp}, 32, "cxx"), "scope-race");
  CHECK_VERDICT(hand_off({.fences = scope::warp, .flag = scope::warp}, 1, "cxx"), "clean");

  const device sequential({.model = "sc"});
  const auto cell = sequential.zeros<int>(1);
  CHECK_VERDICT(sequential.launch(2, 1, [cell = cell.data()](thread) { *cell += 1; }), "data-race");
}

TEST_CASE("the thread that sees a counter's last value may reset it plainly, under ptx") {
  for (const auto& [model, expected] : {std::pair("ptx", "clean"), std::pair("cxx", "data-race")}) {
    const device gpu({.model = model});
    const auto counter = gpu.zeros<unsigned>(1);
    CHECK_VERDICT(gpu.launch(8, 4,
                             [counter = counter.data()](thread) {
                               if (atomic_add(*counter, 1) == 31) *counter = 0;
                             }),
                  expected);
  }
}

TEST_CASE("shuffles order no memory; a warp barrier orders its own lanes only") {
  const device gpu;
  const auto exchange = [&](unsigned distance, auto between) {
    const auto out = gpu.zeros<unsigned>(64);
    return gpu.launch(1, 64, [=, out = out.data()](thread t) {
      WARPCHECK_SHARED(cells, unsigned[64]);
      cells[t.rank()] = 1;
      between(t);
      out[t.rank()] = cells[t.rank() ^ distance];
    });
  };
  const auto halves = [](thread t) { t.sync_warp(t.lane() < 16 ? 0xffff : 0xffff0000); };
  CHECK_VERDICT(exchange(1, [](thread t) { t.sync_warp(); }), "clean");
  CHECK_VERDICT(exchange(32, [](thread t) { t.sync_warp(); }), "data-race");
  CHECK_VERDICT(exchange(1, [](thread t) { t.shuffle(0, 0); }), "data-race");
  CHECK_VERDICT(exchange(8, halves), "clean");
  CHECK_VERDICT(exchange(16, halves), "data-race");
}

TEST_CASE("one reader among thousands that is not ordered before a write is found") {
  const device gpu = on_four_workers();
  for (const unsigned unordered : {kLargeGrid * kBlock, 1U, 5000U, kLargeGrid * kBlock - 1}) {
    CAPTURE(unordered);
    const auto cells = gpu.zeros<unsigned>(3);
    CHECK_VERDICT(gpu.launch(kLargeGrid, kBlock,
                             [=, cells = cells.data()](thread t) {
                               atomic_add(cells[2], cells[0]);
                               if (t.global_x() != unordered) atomic_fence();
                               atomic_add(cells[1], 1);
                               if (t.global_x() != 0) return;
                               while (atomic_load(cells[1], memory_order::acquire) != kLargeGrid * kBlock) {
                               }
                               cells[0] = 1;
                             }),
                  unordered == kLargeGrid * kBlock ? "clean" : "data-race");
  }
}

TEST_CASE("racing stores of one value warn, and one other value among them is an error") {
  for (const unsigned jobs : {1U, 4U}) {
    const device gpu({.jobs = jobs});
    for (const unsigned odd_one : {UINT32_MAX, 0U, 9000U}) {
      const auto flag = gpu.zeros<int>(1);
      CHECK_VERDICT(gpu.launch(kLargeGrid, kBlock,
                               [=, flag = flag.data()](thread t) { *flag = t.global_x() == odd_one ? 2 : 1; }),
                    odd_one == UINT32_MAX ? "warning data-race" : "data-race");
    }
  }
}

TEST_CASE("stores of one value that two cores make at the same moment only warn") {
  struct Row {
    std::array<int, 16> cells;
  };
  const device gpu({.jobs = 2});
  const auto ones = gpu.upload<Row>({{{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}}});
  for (int round = 0; round < 40; ++round) {
    const auto rows = gpu.zeros<Row>(kLargeGrid * kBlock / 2);
    const auto tickets = gpu.zeros<unsigned>(1);
    CHECK_VERDICT(gpu.launch(kLargeGrid, kBlock,
                             [rows = rows.data(), ones = ones.data(), tickets = tickets.data()](thread) {
                               rows[atomic_add(*tickets, 1U) / 2] = *ones;
                             }),
                  "warning data-race");
  }
}

TEST_CASE("the report says whether racing stores can tear") {
  struct Pair {
    int first, second;
  };
  const device gpu;
  const auto word = gpu.zeros<std::uint64_t>(1);
  const auto pairs = gpu.upload<Pair>({{0, 0}, {1, 1}, {2, 2}});
  CHECK(mentions(gpu.launch(2, 1, [word = word.data()](thread t) { *word = t.global_x() + 1; }), "cannot tear"));
  CHECK(
      mentions(gpu.launch(2, 1, [pairs = pairs.data()](thread t) { pairs[0] = pairs[1 + t.global_x()]; }), "can tear"));
  CHECK_VERDICT(gpu.launch(2, 2, [pairs = pairs.data()](thread) { pairs[0] = pairs[1]; }), "warning data-race");
}

TEST_CASE("a race that only a later schedule has is found") {
  const device gpu;
  for (const unsigned careless : {0U, 1U}) {
    const auto cells = gpu.zeros<int>(2);
    CHECK_VERDICT(gpu.launch(2, 1,
                             [=, cells = cells.data()](thread t) {
                               while (atomic_cas(cells[0], 0, 1) != 0) {
                               }
                               if (t.global_x() != careless) atomic_fence();
                               cells[1] += 1;
                               atomic_store(cells[0], 0, memory_order::release);
                             }),
                  "data-race");
  }
}

TEST_CASE("a finding names the user's lines, threads and memory") {
  const device gpu;
  const auto from_another_line = gpu.zeros<int>(4);
  const int allocation_line = __LINE__ + 1;
  const auto cells = gpu.zeros<int>(4);
  const int line = __LINE__ + 1;
  const report found = gpu.launch(2, 1, [cells = cells.data()](thread) { std::swap(cells[2], cells[3]); });
  REQUIRE(found.findings().size() == 1);
  const finding& race = found.findings().front();
  REQUIRE(race.sites.size() == 2);
  for (const site& place : race.sites) {
    CHECK(place.file.ends_with("races.cpp"));
    CHECK(place.line == line);
  }
  CHECK(race.sites[0].actor == "block 0, thread 0");
  CHECK(race.sites[1].actor == "block 1, thread 0");
  CHECK(race.memory.starts_with("offset 8 of 16 bytes"));
  CHECK(race.memory.ends_with("races.cpp:" + std::to_string(allocation_line)));
  CHECK(found.json().find(R"("kind": "data-race")") != std::string::npos);
}

TEST_CASE_TEMPLATE("a lock that only one of two threads fails to acquire is found, whichever it is", Careless,
                   std::integral_constant<unsigned, 0>, std::integral_constant<unsigned, 1>) {
  const device gpu;
  for (const unsigned blocks : {1U, 2U}) {
    const auto cells = gpu.zeros<int>(2);
    const report found = gpu.launch(blocks, 3 - blocks, [cells = cells.data()](thread t) {
      while (atomic_cas(cells[0], 0, 1) != 0) {
      }
      if (t.global_x() != Careless::value) atomic_fence();
      cells[1] += 1;
      atomic_fence();
      atomic_store(cells[0], 0);
    });
    CHECK_VERDICT(found, "data-race");
    CHECK(mentions(found, "lacks its acquire"));
  }
}
