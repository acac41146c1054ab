// Words through which thousands of blocks release have shortcuts of their own, which must neither lose nor add order.
#include "support.hpp"

using namespace test;

namespace {

constexpr unsigned kManyBlocks = 3000;
constexpr unsigned kSmallBlock = 64;
/// The shortcuts start after a thousand releases.
constexpr unsigned kLateBlock = 2500;

/// What one block does differently.
enum class Slip : std::uint8_t { none, writes_after_fence, no_barrier, narrow_fence, no_fence, second_release };

/// Two threads of each block leave a value, and the block that takes the last ticket reads them all.
report gather_in_last_block(Slip slip, unsigned jobs) {
  const device gpu({.jobs = jobs});
  const auto tickets = gpu.zeros<unsigned>(1);
  const auto parts = gpu.zeros<unsigned>(2 * kManyBlocks);
  const auto sums = gpu.zeros<unsigned>(kSmallBlock);
  const unsigned releases = kManyBlocks + (slip == Slip::second_release ? 1 : 0);
  return gpu.launch(kManyBlocks, kSmallBlock,
                    [=, tickets = tickets.data(), parts = parts.data(), sums = sums.data()](thread t) {
                      WARPCHECK_SHARED(is_last, bool);
                      const unsigned block = t.block_index().x;
                      const Slip own = block == kLateBlock ? slip : Slip::none;
                      if (t.rank() == kSmallBlock - 1) parts[2 * block] = 1;
                      if (own != Slip::no_barrier) t.sync_block();
                      if (t.rank() == 0) {
                        if (own == Slip::second_release) atomic_add(*tickets, 1, memory_order::release);
                        if (own != Slip::writes_after_fence) parts[2 * block + 1] = 1;
                        if (own != Slip::no_fence)
                          atomic_fence(memory_order::release, own == Slip::narrow_fence ? scope::block : scope::device);
                        if (own == Slip::writes_after_fence) parts[2 * block + 1] = 1;
                        is_last = atomic_add(*tickets, 1) == releases - 1;
                        atomic_fence();
                      }
                      t.sync_block();
                      for (unsigned part = t.rank(); is_last && part < 2 * kManyBlocks; part += kSmallBlock)
                        sums[t.rank()] += parts[part];
                    });
}

}  // namespace

TEST_CASE("the last of thousands of blocks knows what each released, and no more") {
  for (const unsigned jobs : {1U, 4U}) {
    CAPTURE(jobs);
    CHECK_VERDICT(gather_in_last_block(Slip::none, jobs), "clean");
    CHECK_VERDICT(gather_in_last_block(Slip::second_release, jobs), "clean");
  }
  // With more workers, the block that slips could itself be the last.
  CHECK_VERDICT(gather_in_last_block(Slip::writes_after_fence, 1), "data-race");
  CHECK_VERDICT(gather_in_last_block(Slip::no_barrier, 1), "data-race");
  CHECK_VERDICT(gather_in_last_block(Slip::no_fence, 1), "data-race");
  CHECK_VERDICT(gather_in_last_block(Slip::narrow_fence, 1), "scope-race");
}

TEST_CASE("a block that acquires part of a long sequence of releases does not know the rest") {
  const device gpu({.jobs = 1});
  for (const unsigned read : {kLateBlock - 1, kLateBlock + 1}) {
    const auto cells = gpu.zeros<unsigned>(3);
    const auto parts = gpu.zeros<unsigned>(kManyBlocks);
    CHECK_VERDICT(gpu.launch(kManyBlocks, 2,
                             [=, cells = cells.data(), parts = parts.data()](thread t) {
                               const unsigned block = t.block_index().x;
                               if (t.rank() != 0) return;
                               parts[block] = 1;
                               atomic_add(cells[0], 1, memory_order::acq_rel);
                               if (block == kManyBlocks - 1) atomic_store(cells[1], 1);
                               if (block != kLateBlock) return;
                               while (atomic_load(cells[1]) == 0) {
                               }
                               cells[2] = parts[read];
                             }),
                  read < kLateBlock ? "clean" : "data-race");
  }
}

TEST_CASE("a store ends a long sequence of releases") {
  const device gpu({.jobs = 1});
  for (const unsigned read : {kLateBlock + 1, kLateBlock - 1}) {
    const auto cells = gpu.zeros<unsigned>(2);
    const auto parts = gpu.zeros<unsigned>(2 * kManyBlocks);
    CHECK_VERDICT(gpu.launch(2 * kManyBlocks, 1,
                             [=, cells = cells.data(), parts = parts.data()](thread t) {
                               const unsigned block = t.block_index().x;
                               parts[block] = 1;
                               if (block == kLateBlock) atomic_store(cells[0], 0);
                               atomic_add(cells[0], 1, memory_order::release);
                               if (block != 2 * kManyBlocks - 1) return;
                               if (atomic_load(cells[0], memory_order::acquire) != 0) cells[1] = parts[read];
                             }),
                  read > kLateBlock ? "clean" : "data-race");
  }
}

TEST_CASE("a fence that no write follows orders nothing") {
  const device gpu = on_four_workers();
  const auto cells = gpu.zeros<unsigned>(kLargeGrid + 1);
  CHECK_VERDICT(gpu.launch(kLargeGrid, kBlock,
                           [cells = cells.data()](thread t) {
                             if (t.rank() != 0) return;
                             cells[t.block_index().x] = cells[kLargeGrid];
                             atomic_fence();
                             if (t.block_index().x == kLargeGrid / 2) cells[kLargeGrid] = 1;
                           }),
                "data-race");
}
