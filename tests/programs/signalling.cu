// Kernels that wait for the host, or for another stream.
// expect: clean
// expect narrow: scope-race; says system
// expect unfed: deadlock
#include <cuda/atomic>

#include "test.cuh"

struct Mailbox {
  int request, reply, value;
};

template <cuda::thread_scope Scope>
__global__ void serve(Mailbox* box, unsigned long long* idle_rounds) {
  for (int turn = 1; turn <= 3; ++turn) {
    while (cuda::atomic_ref<int, Scope>(box->request).load(cuda::memory_order_acquire) != turn) {  // <- narrow, unfed
      if (idle_rounds != nullptr) atomicAdd(idle_rounds, 1);
    }
    box->value *= 2;
    cuda::atomic_ref<int, Scope>(box->reply).store(turn, cuda::memory_order_release);
  }
}

__global__ void serve_by_volatile(volatile Mailbox* box) {
  while (box->request != 4) {
  }
  __threadfence_system();
  box->value = box->value + 1;
  __threadfence_system();
  box->reply = 4;
}

__global__ void ask(Mailbox* box) {
  for (int turn = 1; turn <= 3; ++turn) {
    box->value += 1;
    cuda::atomic_ref<int>(box->request).store(turn);
    cuda::atomic_ref<int>(box->reply).wait(turn - 1);
  }
}

int main(int count, char** words) {
  const std::string form = FORM(count, words);
  Mailbox* box;
  cudaHostAlloc(&box, sizeof(Mailbox), cudaHostAllocMapped);
  *box = {};
  if (form == "unfed") {
    serve<cuda::thread_scope_system><<<1, 1>>>(box, nullptr);
    return cudaDeviceSynchronize();
  }
  auto* idle_rounds = zeros<unsigned long long>(1);
  (form == "narrow" ? serve<cuda::thread_scope_device> : serve<cuda::thread_scope_system>)<<<1, 1>>>(box, idle_rounds);
  for (int turn = 1; turn <= 3; ++turn) {
    box->value += 1;
    __atomic_store_n(&box->request, turn, __ATOMIC_RELEASE);
    cuda::atomic_ref<int>(box->reply).wait(turn - 1);
  }
  EXPECT(box->value == 14);
  cudaDeviceSynchronize();

  volatile Mailbox* shared_box = box;
  serve_by_volatile<<<1, 1>>>(box);
  shared_box->value = 20;
  shared_box->request = 4;
  while (shared_box->reply != 4) {
  }
  EXPECT(shared_box->value == 21);

  cudaStream_t server, client;
  cudaStreamCreate(&server);
  cudaStreamCreate(&client);
  Mailbox* on_device = zeros<Mailbox>(1);
  serve<cuda::thread_scope_device><<<1, 1, 0, server>>>(on_device, nullptr);
  ask<<<1, 1, 0, client>>>(on_device);
  EXPECT(first(on_device).value == 14);
  return ok();
}
