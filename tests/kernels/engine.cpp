// Kernels compute what they would on a GPU.
#include <array>
#include <numeric>
#include <thread>

#include "support.hpp"

using namespace test;

TEST_CASE("every thread of a 3D grid runs once, in its own place") {
  const device gpu = on_four_workers();
  const auto visits = gpu.zeros<unsigned>(std::size_t{5} * 7 * 3 * 5 * 6 * 3);
  CHECK_VERDICT(gpu.launch({5, 3, 6}, {7, 5, 3},
                           [out = visits.data()](thread t) {
                             out[(t.global_z() * 15 + t.global_y()) * 35 + t.global_x()] +=
                                 1 + t.rank() - (t.warp() * 32 + t.lane());
                           }),
                "clean");
  CHECK(visits.read() == std::vector<unsigned>(visits.size(), 1));
}

TEST_CASE("static and dynamic shared memory belong to one block each") {
  const device gpu = on_four_workers();
  const auto results = gpu.zeros<unsigned>(std::size_t{kLargeGrid} * kBlock);
  CHECK_VERDICT(gpu.launch(kLargeGrid, kBlock, kBlock * sizeof(unsigned),
                           [out = results.data()](thread t) {
                             WARPCHECK_SHARED(fixed, unsigned[kBlock]);
                             auto* dynamic = t.dynamic_shared<unsigned>();
                             fixed[t.rank()] = t.rank();
                             dynamic[t.rank()] = t.block_index().x * kBlock;
                             t.sync_block();
                             out[t.global_x()] =
                                 kBlock - 1 - fixed[kBlock - 1 - t.rank()] + dynamic[(t.rank() + 1) % kBlock];
                           }),
                "clean");
  std::vector<unsigned> expected(results.size());
  std::iota(expected.begin(), expected.end(), 0);
  CHECK(results.read() == expected);
}

TEST_CASE("shuffles and votes, in a block that ends with part of a warp") {
  struct Seen {
    unsigned first, up, down, flipped, count;
    lane_mask odd;
    bool any, all;
  };
  const device gpu;
  const auto results = gpu.zeros<Seen>(40);
  CHECK_VERDICT(gpu.launch(1, 40,
                           [out = results.data()](thread t) {
                             const unsigned rank = t.rank();
                             out[rank] = {t.shuffle(rank, 0),
                                          t.shuffle_up(rank, 2),
                                          t.warp() == 0 ? t.shuffle_down(rank, 3) : 0,
                                          t.shuffle_xor(rank, 1),
                                          t.sync_block_count(rank < 7),
                                          t.ballot(rank % 2 == 1),
                                          t.any(rank == 33),
                                          t.all(rank < 39)};
                           }),
                "clean");
  const std::vector<Seen> seen = results.read();
  for (unsigned rank = 0; rank < 40; ++rank) {
    CAPTURE(rank);
    CHECK(seen[rank].first == rank / 32 * 32);
    CHECK(seen[rank].up == (rank % 32 < 2 ? rank : rank - 2));
    CHECK(seen[rank].down == (rank < 29 ? rank + 3 : rank < 32 ? rank : 0));
    CHECK(seen[rank].flipped == (rank ^ 1U));
    CHECK(seen[rank].count == 7);
    CHECK(seen[rank].odd == (rank < 32 ? 0xaaaaaaaa : 0xaa));
    CHECK(seen[rank].any == (rank >= 32));
    CHECK(seen[rank].all == (rank < 32));
  }
}

TEST_CASE("a thread may wait for any later thread, in its block or another") {
  for (const unsigned jobs : {1U, 4U}) {
    const device gpu({.jobs = jobs});
    const auto turn = gpu.upload<unsigned>({40 * 3 - 1});
    const auto log = gpu.zeros<unsigned>(1);
    CHECK_VERDICT(gpu.launch(40, kBlock,
                             [turn = turn.data(), log = log.data()](thread t) {
                               if (t.rank() % 100 != 0) return;
                               const unsigned mine = t.block_index().x * 3 + t.rank() / 100;
                               while (atomic_load(*turn, memory_order::acquire) != mine) {
                               }
                               *log += 1;
                               atomic_store(*turn, mine - 1, memory_order::release);
                             }),
                  "clean");
    CHECK(log.read().front() == 40 * 3);
  }
}

TEST_CASE("waits make progress however they are written") {
  const device gpu({.jobs = 1});
  const auto cells = gpu.zeros<unsigned>(2);
  unsigned* flag = cells.data();
  const auto wait_for_last_block = [&](auto wait) {
    return gpu.launch(kLargeGrid, kBlock, [=](thread t) {
      if (t.block_index().x == 0) wait(t);
      if (t.global_x() == kLargeGrid * kBlock - 1) atomic_store(*flag, 1);
    });
  };
  SUBCASE("on a plain load, which is a race") {
    CHECK_VERDICT(wait_for_last_block([=](thread t) {
                    while (t.rank() == 0 && *flag == 0) {
                    }
                  }),
                  "data-race");
  }
  SUBCASE("on a volatile load") {
    CHECK_VERDICT(wait_for_last_block([=](thread) {
                    while (*static_cast<volatile unsigned*>(flag) == 0) {
                    }
                  }),
                  "clean");
  }
  SUBCASE("around a barrier") {
    CHECK_VERDICT(wait_for_last_block([=](thread t) {
                    while (t.sync_block_count(t.rank() == 0 && atomic_load(*flag) == 1) == 0) {
                    }
                  }),
                  "clean");
  }
  SUBCASE("counting their tries") {
    CHECK_VERDICT(wait_for_last_block([=](thread t) {
                    while (t.rank() == 0 && atomic_add(*flag, 0) == 0) atomic_add(flag[1], 1);
                  }),
                  "clean");
  }
}

TEST_CASE("a long but bounded poll is no deadlock, and an endless one is") {
  const device gpu;
  const auto never_set = gpu.zeros<int>(1);
  CHECK_VERDICT(gpu.launch(2, 2,
                           [flag = never_set.data()](thread) {
                             for (int tries = 0; tries < 100000 && atomic_load(*flag) == 0;) ++tries;
                           }),
                "clean");
  const report stuck = gpu.launch(2, 2, [flag = never_set.data()](thread) {
    while (atomic_load(*flag) == 0) {
    }
  });
  CHECK_VERDICT(stuck, "deadlock");
  CHECK(mentions(stuck, "2 of 2 blocks are resident"));
}

TEST_CASE("a block may pass more barriers than one serial can date") {
  const device gpu;
  const auto cells = gpu.zeros<unsigned>(4);
  const auto pass_on = [&](unsigned skipped_round) {
    return gpu.launch(1, 4, [=, cells = cells.data()](thread t) {
      for (unsigned round = 0; round < 1000; ++round) {
        cells[(t.rank() + round) % 4] += 1;
        if (round != skipped_round) t.sync_block();
      }
    });
  };
  CHECK_VERDICT(pass_on(1000), "clean");
  CHECK_VERDICT(pass_on(767), "data-race");
}

TEST_CASE("a thread may have a 256 KB local array, and a deeper stack is reported") {
  const device gpu;
  const auto sum = gpu.zeros<unsigned>(1);
  CHECK_VERDICT(gpu.launch(1, 2,
                           [sum = sum.data()](thread t) {
                             std::array<unsigned, 65536> local{};
                             std::iota(local.begin(), local.end(), 0);
                             t.sync_block();
                             atomic_add(*sum, local.back());
                           }),
                "clean");
  CHECK(sum.read().front() == 2 * 65535);

  struct Recursion {
    [[gnu::noinline]] static unsigned depth(unsigned* cell, unsigned left) {
      return left == 0 ? 0 : depth(cell, left - 1) + *cell;
    }
  };
  const report overflow = gpu.launch(1, 1, [sum = sum.data()](thread) { *sum = Recursion::depth(sum, 1U << 30U); });
  CHECK_VERDICT(overflow, "incomplete");
  CHECK(mentions(overflow, "stack overflow"));
}

TEST_CASE("the extra schedules of a small launch leave no trace") {
  const device gpu;
  const auto counts = gpu.zeros<unsigned char>(64);
  for (int launch = 0; launch < 3; ++launch) {
    CHECK_VERDICT(gpu.launch(2, 32, [counts = counts.data()](thread t) { counts[t.global_x()] += 1; }), "clean");
  }
  CHECK(counts.read() == std::vector<unsigned char>(64, 3));
}

TEST_CASE("host threads may launch at once") {
  std::vector<int> totals(4);
  {
    std::vector<std::jthread> hosts;
    hosts.reserve(totals.size());
    for (int& total : totals) {
      hosts.emplace_back([&total] {
        const device gpu;
        const auto count = gpu.zeros<int>(1);
        for (int launch = 0; launch < 5; ++launch)
          gpu.launch(kLargeGrid, kBlock, [count = count.data()](thread) { atomic_add(*count, 1); });
        total = count.read().front();
      });
    }
  }
  CHECK(totals == std::vector<int>(4, 5 * kLargeGrid * kBlock));
}

TEST_CASE("bad requests throw, and name the cause") {
  const device gpu;
  const auto nothing = [](thread) {};
  CHECK_THROWS_WITH_AS(gpu.launch(1, 1025, nothing), doctest::Contains("limit is 1024"), std::invalid_argument);
  CHECK_THROWS_WITH_AS(gpu.launch(0, 1, nothing), doctest::Contains("empty"), std::invalid_argument);
  CHECK_THROWS_WITH_AS(gpu.launch(-1, 1, nothing), doctest::Contains("-1"), std::invalid_argument);
  CHECK_THROWS_WITH_AS(gpu.launch({1, 65536}, 1, nothing), doctest::Contains("65535"), std::invalid_argument);
  CHECK_THROWS_WITH_AS(gpu.launch(1, 1, 1U << 20U, nothing), doctest::Contains("shared"), std::invalid_argument);
  CHECK_THROWS_WITH_AS(device({.model = "arm"}), doctest::Contains("ptx"), std::invalid_argument);
  CHECK_THROWS_AS(static_cast<void>(gpu.zeros<char>(std::size_t{1} << 40U)), std::bad_alloc);
}
