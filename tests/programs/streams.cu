// Order between streams, copies, frees and the host.
// expect: clean
// expect copy_out: data-race; says cudaMemcpyAsync
// expect fill_in: data-race; says cudaMemsetAsync
// expect stale_event: data-race
// expect host_read: data-race; says the host
// expect host_function: data-race; says a host function
// expect early_free: use-after-free
// expect late_use: use-after-free
// expect double_free: use-after-free
// expect copy_too_much: out-of-bounds
// expect swapped_pointers: invalid-pointer
// expect device_pointer: invalid-pointer
#include "test.cuh"

__global__ void bump(int* cell) {
  atomicAdd(cell, 1);  // <- copy_out, fill_in, stale_event, host_read, host_function, early_free, late_use
}
__global__ void copy(const int* from, int* to) { *to = *from; }  // <- stale_event

void double_it(void* cell) { *static_cast<int*>(cell) *= 2; }  // <- host_function

int main(int count, char** words) {
  const std::string form = FORM(count, words);
  cudaStream_t one, other;
  cudaStreamCreateWithFlags(&one, cudaStreamNonBlocking);
  cudaStreamCreate(&other);
  cudaEvent_t event;
  cudaEventCreate(&event);
  int* cell = zeros<int>(2);
  int* pinned;
  cudaMallocHost(&pinned, sizeof(int));
  int* managed;
  cudaMallocManaged(&managed, sizeof(int));
  *managed = 0;

  cudaMemsetAsync(cell, 0, sizeof(int), form == "fill_in" ? other : one);  // <- fill_in
  if (form == "stale_event") cudaEventRecord(event, one);
  bump<<<2, 2, 0, one>>>(cell);
  if (form != "stale_event") cudaEventRecord(event, one);
  cudaMemcpyAsync(pinned, cell, sizeof(int), cudaMemcpyDeviceToHost, form == "copy_out" ? other : one);  // <- copy_out
  cudaStreamWaitEvent(other, event);
  copy<<<1, 1, 0, other>>>(cell, cell + 1);
  EXPECT(first(cell + 1) == 4);
  cudaDeviceSynchronize();
  EXPECT(*pinned == 4);

  bump<<<1, 3, 0, one>>>(managed);
  cudaLaunchHostFunc(form == "host_function" ? other : one, double_it, managed);
  while (form != "host_read" && cudaStreamQuery(one) == cudaErrorNotReady) {
  }
  if (form == "host_function") cudaDeviceSynchronize();
  EXPECT(*managed == 6);  // <- host_read

  if (form == "late_use") cudaFreeAsync(cell, other);  // <- late_use
  bump<<<1, 1, 0, one>>>(cell);
  if (form == "copy_too_much") cudaMemcpy(pinned, cell, 12, cudaMemcpyDeviceToHost);    // <- copy_too_much
  if (form == "swapped_pointers") cudaMemcpy(cell, &count, 4, cudaMemcpyDeviceToHost);  // <- swapped_pointers
  if (form == "device_pointer") EXPECT(*cell == 5);                                     // <- device_pointer
  if (form != "late_use") cudaFreeAsync(cell, form == "early_free" ? other : one);      // <- early_free, double_free
  if (form == "double_free") cudaFree(cell);                                            // <- double_free
  EXPECT(cudaGetLastError() == cudaSuccess);
  return ok();
}
