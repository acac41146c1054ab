// The findings other than races.
#include "support.hpp"

using namespace test;

TEST_CASE("bounds are exact to the byte, and the run goes on past an overrun") {
  const device gpu;
  const auto bytes = gpu.zeros<char>(7);
  for (const int index : {-1, 0, 6, 7, 5000}) {
    CAPTURE(index);
    const char* expected = index >= 0 && index < 7 ? "clean" : "out-of-bounds";
    CHECK_VERDICT(gpu.launch(1, 1,
                             [=, bytes = bytes.data()](thread) {
                               bytes[index] = 1;
                               bytes[1] += 1;
                             }),
                  expected);
    CHECK_VERDICT(gpu.launch(1, 1,
                             [=](thread) {
                               WARPCHECK_SHARED(first, char[7]);
                               WARPCHECK_SHARED(second, char[7]);
                               second[0] = first[index] = 1;
                             }),
                  expected);
    CHECK_VERDICT(gpu.launch(1, 1, 7, [=](thread t) { t.dynamic_shared<char>()[index] = 1; }), expected);
  }
  CHECK(bytes.read()[1] == 5);
}

TEST_CASE("a wild store is stopped before it lands") {
  const device gpu;
  int on_host = 0;
  CHECK_VERDICT(gpu.launch(1, 1, [&on_host](thread) { on_host = 1; }), "invalid-pointer");
  CHECK(on_host == 0);
  const report null = gpu.launch(1, 1, [null = static_cast<int*>(nullptr)](thread) { *null = 1; });
  CHECK(mentions(null, "null pointer"));
  CHECK(mentions(gpu.launch(1, 1,
                            [](thread) {
                              int local = 0;
                              atomic_add(local, 1);
                            }),
                 "own local variable"));
}

TEST_CASE("freed and misaligned memory") {
  const device gpu;
  int* freed = gpu.zeros<int>(1).data();
  CHECK_VERDICT(gpu.launch(1, 1, [=](thread) { *freed = 1; }), "use-after-free");
  const auto bytes = gpu.zeros<char>(16);
  auto* odd = reinterpret_cast<int*>(bytes.data() + 2);
  CHECK_VERDICT(gpu.launch(1, 1, [=](thread) { *odd = 1; }), "misaligned");
  CHECK_VERDICT(gpu.launch(1, 1, [=](thread) { atomic_add(*odd, 1); }), "misaligned");
}

TEST_CASE("reading unwritten memory is an error only where it matters") {
  struct Padded {
    char tag;
    long value;
  };
  const device gpu;
  const auto out = gpu.zeros<int>(1);
  const auto unwritten = gpu.uninitialized<int>(1);
  CHECK_VERDICT(gpu.launch(1, 1, [in = unwritten.data(), out = out.data()](thread) { *out = *in; }),
                "uninitialized-read");
  CHECK_VERDICT(gpu.launch(1, 1, [in = unwritten.data(), out = out.data(), zero = 0](thread) { *out = *in * zero; }),
                "warning uninitialized-read");
  CHECK_VERDICT(gpu.launch(3, 1,
                           [out = out.data()](thread t) {
                             WARPCHECK_SHARED(cell, int);
                             if (t.global_x() != 1) cell = 1;
                             atomic_add(*out, cell);
                           }),
                "uninitialized-read");

  const auto padded = gpu.uninitialized<Padded>(2);
  CHECK_VERDICT(gpu.launch(1, 1,
                           [padded = padded.data()](thread) {
                             padded[0].tag = 1;
                             padded[0].value = 2;
                             padded[1] = padded[0];
                           }),
                "clean");
}

TEST_CASE("threads may exit before a barrier, but not wait at different ones") {
  const device gpu;
  CHECK_VERDICT(gpu.launch(1, 64,
                           [](thread t) {
                             if (t.rank() % 3 != 0) t.sync_block();
                           }),
                "clean");
  CHECK_VERDICT(gpu.launch(1, 64,
                           [](thread t) {
                             if (t.rank() % 3 != 0) {  // NOLINT(bugprone-branch-clone): the fault
                               t.sync_block();
                             } else {
                               t.sync_block();
                             }
                           }),
                "barrier-divergence");
}

TEST_CASE("a warp function's mask must match the lanes that call it") {
  const device gpu;
  const auto out = gpu.zeros<unsigned>(32);
  CHECK_VERDICT(gpu.launch(1, 32,
                           [](thread t) {
                             if (t.lane() < 16) t.sync_warp();
                             t.sync_block();
                           }),
                "warp-mask");
  const auto from_absent_lanes = [&](auto is_used) {
    return gpu.launch(1, 16, [=, out = out.data()](thread t) {
      const unsigned next = t.shuffle_down(t.lane(), 1);
      if (is_used(t.lane())) out[t.lane()] = next;
    });
  };
  CHECK_VERDICT(from_absent_lanes([](unsigned lane) { return lane < 15; }), "clean");
  CHECK_VERDICT(from_absent_lanes([](unsigned) { return true; }), "warp-mask");
}

TEST_CASE("a load and a separate update") {
  const device gpu;
  const auto run = [&](auto body, unsigned blocks = 2, unsigned threads = 32) {
    const auto cell = gpu.zeros<int>(1);
    const auto out = gpu.zeros<int>(std::size_t{blocks} * threads);
    return gpu.launch(blocks, threads, [=, cell = cell.data(), out = out.data()](thread t) {
      body(atomic_ref(*cell), out, static_cast<int>(t.global_x()));
    });
  };
  using Ref = atomic_ref<int>;
  SUBCASE("lose updates") {
    CHECK_VERDICT(run([](Ref x, int*, int) { x = x + 1; }), "atomicity-violation");
  }
  SUBCASE("let two threads win") {
    CHECK_VERDICT(run([](Ref x, int* won, int i) {
                    if (x != 0) return;
                    x.exchange(1);
                    won[i] = 1;
                  }),
                  "atomicity-violation");
  }
  SUBCASE("hand out one slot twice, even with one thread to a block") {
    CHECK_VERDICT(run(
                      [](Ref x, int* queue, int i) {
                        queue[x] = i;
                        x += 1;
                      },
                      10000, 1),
                  "atomicity-violation");
  }
  SUBCASE("are harmless if the load only saves work") {
    CHECK_VERDICT(run([](Ref x, int*, int i) {
                    if (x < i) x.fetch_max(i);
                  }),
                  "clean");
    CHECK_VERDICT(run([](Ref x, int*, int) {
                    if (x == 0) x = 1;
                  }),
                  "clean");
  }
  SUBCASE("are harmless if the update's result decides") {
    CHECK_VERDICT(run([](Ref x, int* won, int i) {
                    if (x == 0 && x.exchange(1) == 0) won[i] = 1;
                  }),
                  "clean");
  }
}
