// Many threads store 1 or 2 to one word. Can the word end up as anything else?
// No: an aligned word never tears, in global or in shared memory. But the stores race, which C++ leaves undefined.
// An atomic store mends that, and no exchange is needed; racing_stores.cu shows it in plain CUDA.
// A struct is different: a GPU stores it in parts, so it can end up as {1, 2}.
//
// expect: clean
// expect wrong: data-race
// expect struct: data-race
#include <warpcheck/warpcheck.hpp>

#include "example.hpp"

namespace {

struct Pair {
  int first, second;
};

}  // namespace

int main(int count, char** words) {
  const warpcheck::device device;
  const auto word_buffer = device.zeros<int>(2);
  int* in_global = word_buffer.data();
  int* from_shared = in_global + 1;

  if (example::form(count, words) == "struct") {
    const auto pair_buffer = device.zeros<Pair>(1);
    device.launch(4, 64, [pair = pair_buffer.data()] WARPCHECK_KERNEL(warpcheck::thread t) {
      const int value = t.rank() % 2 == 0 ? 1 : 2;
      const Pair mine{value, value};
      *pair = mine;  // <- struct
    });
    const Pair got = pair_buffer.read().front();
    return example::verdict(got.first == got.second);
  }

  if (example::wants_wrong_form(count, words)) {
    device.launch(4, 64, [=] WARPCHECK_KERNEL(warpcheck::thread t) {
      WARPCHECK_SHARED(in_shared, int);
      const int value = t.rank() % 2 == 0 ? 1 : 2;
      *in_global = value;  // <- wrong
      in_shared = value;   // <- wrong
      t.sync_block();
      if (t.global_x() == 0) *from_shared = in_shared;
    });
  } else {
    device.launch(4, 64, [=] WARPCHECK_KERNEL(warpcheck::thread t) {
      WARPCHECK_SHARED(in_shared, int);
      const int value = t.rank() % 2 == 0 ? 1 : 2;
      warpcheck::atomic_store(*in_global, value);
      warpcheck::atomic_store(in_shared, value, warpcheck::memory_order::relaxed, warpcheck::scope::block);
      t.sync_block();
      if (t.global_x() == 0) *from_shared = in_shared;
    });
  }
  const std::vector<int> got = word_buffer.read();
  return example::verdict((got[0] == 1 || got[0] == 2) && (got[1] == 1 || got[1] == 2));
}
