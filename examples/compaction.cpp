// `counter` is an atomic reference, so why does `queue[counter] = i; counter += 1;` lose elements?
// Because those are two atomic steps, a load and an add, and other threads load the same value in between.
// Take the slot from the add itself: `queue[counter.fetch_add(1)] = i`.
//
// A second argument sets the number of threads.
//
// expect: clean
// expect wrong: atomicity-violation
#include <warpcheck/warpcheck.hpp>

#include <algorithm>
#include <string>

#include "example.hpp"

int main(int count, char** words) {
  constexpr unsigned kBlock = 256;
  const auto size = static_cast<unsigned>(count > 2 ? std::stoul(words[2]) : 1000);
  const unsigned blocks = (size + kBlock - 1) / kBlock;

  const warpcheck::device device;
  const auto length_buffer = device.zeros<unsigned>(1);
  const auto queue_buffer = device.zeros<unsigned>(size);
  unsigned* length = length_buffer.data();
  unsigned* queue = queue_buffer.data();

  if (example::wants_wrong_form(count, words)) {
    device.launch(blocks, kBlock, [=] WARPCHECK_KERNEL(warpcheck::thread t) {
      const auto i = static_cast<unsigned>(t.global_x());
      const warpcheck::atomic_ref counter(*length);
      if (i >= size || i % 3 != 0) return;
      queue[counter] = i;  // <- wrong
      counter += 1;        // <- wrong
    });
  } else {
    device.launch(blocks, kBlock, [=] WARPCHECK_KERNEL(warpcheck::thread t) {
      const auto i = static_cast<unsigned>(t.global_x());
      const warpcheck::atomic_ref counter(*length);
      if (i >= size || i % 3 != 0) return;
      queue[counter.fetch_add(1)] = i;
    });
  }

  std::vector<unsigned> kept = queue_buffer.read();
  kept.resize(length_buffer.read().front());
  std::vector<bool> seen((size + 2) / 3);
  for (const unsigned i : kept) seen.at(i / 3) = true;
  return example::verdict(kept.size() == seen.size() && std::count(seen.begin(), seen.end(), false) == 0);
}
