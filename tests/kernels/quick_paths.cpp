// The shortcuts of large launches lose no fault. Each fault is in a middle block, which the extra schedules leave out.
#include <algorithm>
#include <random>

#include "support.hpp"

using namespace test;

namespace {

template <unsigned Count>
struct Words {
  static constexpr unsigned kCount = Count;
  unsigned each[Count];
};

/// One word of a neighbour's struct, which a thread has no business with.
struct Intrusion {
  unsigned intruder = UINT32_MAX;
  int distance = 0;
  unsigned word = 0;
  bool writes = false;
};

template <class Struct>
void copy_out_and_back(Struct& own, unsigned me, const Intrusion& intrusion) {
  Struct copy = own;
  copy.each[0] += 1;
  if (me == intrusion.intruder) {
    unsigned& foreign = (&own)[intrusion.distance].each[intrusion.word];
    if (intrusion.writes) {
      foreign = UINT32_MAX;
    } else {
      copy.each[0] = foreign;
    }
  }
  own = copy;
}

/// Which threads of a block draw a ticket: some at random, with or without the first and the last.
bool draws(unsigned block, unsigned rank) {
  if (rank == 0) return block % 2 == 0;
  if (rank == kBlock - 1) return block / 2 % 2 == 0;
  return (block * kBlock + rank) * 2654435761U >> 29U <= block / 4 % 8;
}

}  // namespace

TEST_CASE("updates that a block makes together each get a slot, and still race with a plain read") {
  constexpr unsigned kThreads = 4 * kLargeGrid * kBlock;
  const device gpu = on_four_workers();
  for (const bool peeks : {false, true}) {
    const auto length = gpu.zeros<unsigned>(1);
    const auto queue = gpu.zeros<unsigned>(kThreads);
    CHECK_VERDICT(gpu.launch(kThreads / kBlock, kBlock,
                             [=, length = length.data(), queue = queue.data()](thread t) {
                               const unsigned slot = atomic_add(*length, 1);
                               queue[slot] = peeks && t.global_x() == kThreads / 2 ? *length : 1;
                             }),
                  peeks ? "data-race" : "clean");
    if (!peeks) CHECK(queue.read() == std::vector(kThreads, 1U));
  }
}

TEST_CASE("counting in shared memory still races with one thread's own read of its count") {
  const device gpu;
  const auto out = gpu.zeros<unsigned>(1);
  CHECK_VERDICT(gpu.launch(kLargeGrid, kBlock,
                           [out = out.data()](thread t) {
                             WARPCHECK_SHARED(count, unsigned);
                             if (t.rank() == 0) count = 0;
                             t.sync_block();
                             atomic_add(count, 1);
                             if (t.global_x() == kLargeGrid / 2 * kBlock) *out = count;
                           }),
                "data-race");
}

TEST_CASE_TEMPLATE("one stray access is found on several workers, however near to the cell's owner", T, char, unsigned,
                   double) {
  constexpr unsigned kThreads = 8 * kLargeGrid * kBlock;
  const device gpu = on_four_workers();
  const auto cells = gpu.zeros<T>(kThreads);
  const auto launch = [&](unsigned stray, unsigned owner, bool writes) {
    return gpu.launch(kThreads / kBlock, kBlock, [=, cells = cells.data()](thread t) {
      const unsigned me = t.global_x();
      const T seen = me == stray && !writes ? cells[owner] : T{};
      cells[me == stray && writes ? owner : me] = seen + (me == stray ? 2 : 1);
    });
  };
  CHECK_VERDICT(launch(kThreads, 0, false), "clean");
  std::minstd_rand random(1);
  for (unsigned distance = 1; distance < kThreads; distance *= 2) {
    for (const bool writes : {false, true}) {
      const auto stray = static_cast<unsigned>(random() % kThreads);
      CHECK_VERDICT(launch(stray, stray ^ distance, writes), "data-race");
    }
  }
}

TEST_CASE("no update is lost where the parts of a buffer that workers update overlap") {
  constexpr unsigned kThreads = 16 * kLargeGrid * kBlock;
  constexpr unsigned kReach = 20000;
  const device gpu = on_four_workers();
  const auto counts = gpu.zeros<unsigned>(kThreads);
  CHECK_VERDICT(gpu.launch(kThreads / kBlock, kBlock,
                           [counts = counts.data()](thread t) {
                             for (const unsigned step : {0U, 1U, kReach})
                               atomic_add(counts[(t.global_x() + step) % kThreads], 1);
                           }),
                "clean");
  CHECK(counts.read() == std::vector(kThreads, 3U));
}

TEST_CASE_TEMPLATE("a struct's copy races with an access to any one of its words", Struct, Words<3>, Words<4>, Words<6>,
                   Words<9>) {
  constexpr unsigned kThreads = kLargeGrid * kBlock;
  const device gpu = on_four_workers();
  const auto structs = gpu.zeros<Struct>(kThreads);
  const auto launch = [&](bool in_shared, const Intrusion& intrusion) {
    return gpu.launch(kLargeGrid, kBlock, [=, structs = structs.data()](thread t) {
      WARPCHECK_SHARED(tile, Struct[kBlock]);
      if (in_shared) {
        tile[t.rank()] = structs[t.global_x()];
        t.sync_block();
      }
      copy_out_and_back(in_shared ? tile[t.rank()] : structs[t.global_x()], t.global_x(), intrusion);
    });
  };
  std::minstd_rand random(1);
  for (const bool in_shared : {false, true}) {
    CHECK_VERDICT(launch(in_shared, {}), "clean");
    for (unsigned form = 0; form < 4 * Struct::kCount; ++form) {
      const auto intruder = static_cast<unsigned>(kThreads / 2 + random() % 8 * kBlock + 1 + random() % (kBlock - 2));
      CAPTURE(in_shared);
      CAPTURE(form);
      CHECK_VERDICT(launch(in_shared, {intruder, form % 2 == 0 ? 1 : -1, form / 4, form / 2 % 2 == 0}), "data-race");
    }
  }
}

TEST_CASE("threads that wait to update a word together still meet the rest of their block") {
  enum class Then : std::uint8_t { exit, barrier, no_barrier, other_barrier };
  constexpr unsigned kBlocks = 4 * kLargeGrid;
  std::size_t drawn = 0;
  for (unsigned each = 0; each < kBlocks * kBlock; ++each) drawn += draws(each / kBlock, each % kBlock) ? 1 : 0;

  const device gpu = on_four_workers();
  const auto check = [&](Then then, unsigned odd_block, std::string_view expected) {
    const auto length = gpu.zeros<unsigned>(1);
    const auto queue = gpu.zeros<unsigned>(drawn);
    const auto kernel = [=, length = length.data(), queue = queue.data()](thread t) {
      WARPCHECK_SHARED(tickets, unsigned[kBlock]);
      const bool is_odd = t.block_index().x == odd_block;
      const bool has_ticket = draws(t.block_index().x, t.rank());
      const unsigned ticket = has_ticket ? atomic_add(*length, 1) : UINT32_MAX;
      if (then == Then::exit) {
        if (has_ticket) queue[ticket] += 1;
        return;
      }
      tickets[t.rank()] = ticket;
      // NOLINTNEXTLINE(bugprone-branch-clone): two barriers
      if (is_odd && then == Then::other_barrier && has_ticket) {
        t.sync_block();
      } else if (!is_odd || then != Then::no_barrier) {
        t.sync_block();
      }
      const unsigned passed = t.rank() % 2 == 0 ? tickets[t.rank() + 1] : tickets[t.rank() - 1];
      if (passed < drawn && (!is_odd || then == Then::barrier)) queue[passed] += 1;
    };
    const report found = gpu.launch(kBlocks, kBlock, kernel);
    INFO("block ", odd_block, "\n", found.text());
    CHECK(verdict(found).find(expected) != std::string::npos);
    CHECK(length.read().front() == drawn);
    if (expected == "clean") CHECK(queue.read() == std::vector(drawn, 1U));
  };
  check(Then::exit, 0, "clean");
  check(Then::barrier, 0, "clean");
  for (unsigned block = kBlocks / 2; block < kBlocks / 2 + 8; ++block) {
    check(Then::no_barrier, block, "data-race");
    check(Then::other_barrier, block, "barrier-divergence");
  }
}

TEST_CASE("a race that is only counted, once it is well known, does not outlast its launch") {
  const device gpu({.jobs = 1});
  const auto cells = gpu.zeros<unsigned>(kBlock);
  const auto add_one = [cells = cells.data()](thread t) { cells[t.rank()] += 1; };
  const report racing = gpu.launch(kLargeGrid, kBlock, add_one);
  CHECK_VERDICT(racing, "data-race");
  CHECK(racing.findings().front().count >= (kLargeGrid - 1) * kBlock);
  CHECK_VERDICT(gpu.launch(1, kBlock, add_one), "clean");
}
