// The compaction problem in SYCL, and the rest of the subset.
// expect: clean
// expect split: atomicity-violation; says fetch_add
// expect no_barrier: data-race
// expect no_dependency: data-race
// expect narrow: scope-race; says warp scope
// expect no_wait: use-after-free
// expect early_free: use-after-free
#include <CL/sycl.hpp>

#include <cstdio>
#include <numeric>
#include <string_view>

namespace {

using Counter = sycl::atomic_ref<int, sycl::memory_order_relaxed, sycl::memory_scope_device,
                                 sycl::access::address_space::global_space>;

bool compacts(sycl::queue& queue, bool is_split) {
  int* count = sycl::malloc_shared<int>(1, queue);
  int* pipe = sycl::malloc_shared<int>(500, queue);
  *count = 0;
  queue
      .submit([&](sycl::handler& command) {
        command.parallel_for<class Compact>(sycl::range<1>(500),
                                            [=](sycl::id<1> index) [[intel::kernel_args_restrict]] {
                                              const int id = static_cast<int>(index[0]);
                                              const Counter counter(*count);
                                              if (is_split) {
                                                pipe[counter] = id;  // <- split
                                                counter += 1;        // <- split
                                              } else {
                                                pipe[counter++] = id;
                                              }
                                            });
      })
      .wait();
  return *count == 500 && std::accumulate(pipe, pipe + 500, 0) == 250 * 499;
}

}  // namespace

int main(int count, char** words) try {
  const std::string_view form = count > 1 ? words[1] : "";
  sycl::queue queue{sycl::gpu_selector_v};
  const bool compacted = compacts(queue, form == "split");

  auto* sum = sycl::malloc_device<float>(1, queue);
  const sycl::event cleared = queue.fill(sum, 0.0F, 1);  // <- no_dependency, early_free
  queue.submit([&, skips = form == "no_barrier", is_narrow = form == "narrow"](sycl::handler& command) {
    if (form != "no_dependency") command.depends_on(cleared);
    const sycl::local_accessor<float, 2> tile({4, 16}, command);
    command.parallel_for(sycl::nd_range<2>({8, 32}, {4, 16}), [=](sycl::nd_item<2> item) {
      tile[item.get_local_id()] = static_cast<float>(item.get_global_id(1));  // <- no_barrier
      if (!skips) sycl::group_barrier(item.get_group());
      const float other = tile[3 - item.get_local_id(0)][item.get_local_id(1)];  // <- no_barrier
      if (is_narrow)
        sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::sub_group>(*sum) += 0;  // <- narrow
      cl::sycl::atomic<float>{cl::sycl::global_ptr<float>{sum}}.fetch_add(other);  // <- no_dependency, early_free
    });
  });
  if (form != "early_free") queue.wait();
  float total = 0;
  if (form != "early_free") queue.memcpy(&total, sum, sizeof total);  // <- no_wait
  if (form != "early_free" && form != "no_wait") queue.wait();
  sycl::free(sum, queue);  // <- early_free, no_wait
  std::puts(compacted && total == 8 * 16 * 31 ? "ok" : "wrong");
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
