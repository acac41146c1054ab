// May one kernel add atomically into a plain buffer, and another read it plainly?
// Yes, if they are separate launches: the access is atomic, not the memory, and the end of a launch orders everything.
// Fused into one launch they race, because a block barrier does not wait for other blocks.
//
//   Chapel                                warpcheck
//   gpuAtomicAdd(sums[row], 0.5)          warpcheck::atomic_add(sums[row], 0.5F)
//   doubled[i] = 2 * sums[i]              the same
//   syncThreads()                         t.sync_block()
//
// warpcheck does not read Chapel source: restate the kernel as below.
//
// expect: clean
// expect wrong: data-race
#include <warpcheck/warpcheck.hpp>

#include "example.hpp"

int main(int count, char** words) {
  constexpr unsigned kHeight = 6;
  constexpr unsigned kDepth = 4;
  constexpr unsigned kRows = kHeight * kDepth;
  const warpcheck::extent grid{4, kHeight / 2, kDepth / 2};
  const warpcheck::extent block{8, 2, 2};

  const warpcheck::device device;
  const auto sum_buffer = device.zeros<float>(kRows);
  const auto doubled_buffer = device.zeros<float>(kRows);
  float* sums = sum_buffer.data();
  float* doubled = doubled_buffer.data();

  if (example::wants_wrong_form(count, words)) {
    device.launch(grid, block, [=] WARPCHECK_KERNEL(warpcheck::thread t) {
      const unsigned row = t.global_z() * kHeight + t.global_y();
      warpcheck::atomic_add(sums[row], 0.5F);  // <- wrong
      t.sync_block();
      if (t.global_x() == 0) doubled[row] = 2 * sums[row];  // <- wrong
    });
  } else {
    device.launch(grid, block, [=] WARPCHECK_KERNEL(warpcheck::thread t) {
      warpcheck::atomic_add(sums[t.global_z() * kHeight + t.global_y()], 0.5F);
    });
    device.launch(1, kRows, [=] WARPCHECK_KERNEL(warpcheck::thread t) { doubled[t.rank()] = 2 * sums[t.rank()]; });
  }
  return example::verdict(doubled_buffer.read() == std::vector<float>(kRows, 32));
}
