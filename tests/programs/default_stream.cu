// Any work in the default stream orders the blocking streams.
// expect: data-race
// expect event: clean
// expect prefetch: clean
// expect allocation: clean
#include "test.cuh"

__global__ void bump(int* cell) { *cell += 1; }  // <- here

int main(int count, char** words) {
  const std::string form = FORM(count, words);
  cudaStream_t one, other;
  cudaStreamCreateWithFlags(&one, form == "event" ? cudaStreamNonBlocking : cudaStreamDefault);
  cudaStreamCreate(&other);
  cudaEvent_t event;
  cudaEventCreate(&event);
  int *cell, *spare;
  cudaMallocManaged(&cell, sizeof(int));
  *cell = 0;

  bump<<<1, 1, 0, one>>>(cell);
  cudaEventRecord(event, one);
  if (form == "event") cudaStreamWaitEvent(nullptr, event);
  if (form == "prefetch") cudaMemPrefetchAsync(cell, sizeof(int), 0);
  if (form == "allocation") cudaMallocAsync(&spare, sizeof(int), nullptr);
  bump<<<1, 1, 0, other>>>(cell);
  cudaDeviceSynchronize();
  EXPECT(*cell == 2);
  return ok();
}
