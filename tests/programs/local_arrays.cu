// A thread's own arrays.
// expect: clean
// expect store: out-of-bounds; says index 4 is outside the 4 elements of local `scratch`
// expect table: out-of-bounds
// expect row: out-of-bounds
// expect masked: out-of-bounds
// expect chosen: out-of-bounds
// expect braced: out-of-bounds
#include "test.cuh"

struct Holder {
  int scratch[8];
};

__device__ int sum(const int* begin, const int* end) {
  int total = 0;
  while (begin != end) total += *begin++;
  return total;
}

__global__ void use_arrays(int* out, int stored, int looked_up, int row) {
  static const int table[] = {1, 2, 3};
  int scratch[4] = {}, unrelated = 2, grid[2][3] = {};
  Holder holder = {};
  for (int i = 0; i < stored; ++i) scratch[i] = i;  // <- store
  holder.scratch[7] = table[looked_up];             // <- table
  grid[row][2] = unrelated * scratch[scratch[1]];   // <- row
  {
    const int* scratch = holder.scratch;
    unrelated = scratch[7];
  }
  *out = sum(&scratch[0], &scratch[4]) + unrelated + grid[1][2] + static_cast<int>(sizeof scratch[0]);
}

__global__ void use_operators(int* out, int masked, int chosen, int braced) {
  const int numbers[2] = {1, 2};
  const int mask = 3;
  *out = mask & numbers[masked];                    // <- masked
  *out += mask == 0 ? 0 : mask * numbers[chosen];   // <- chosen
  const int products[] = {mask * numbers[braced]};  // <- braced
  *out += products[0] + sum((const int*)&numbers[0], (const int*)&numbers[2]);
}

int main(int count, char** words) {
  const std::string form = FORM(count, words);
  int* out = zeros<int>(1);
  use_arrays<<<1, 1>>>(out, form == "store" ? 5 : 4, form == "table" ? -1 : 2, form == "row" ? 2 : 1);
  EXPECT(first(out) == 6 + 3 + 2 + 4);
  use_operators<<<1, 1>>>(out, form == "masked" ? 2 : 1, form == "chosen" ? 2 : 1, form == "braced" ? 2 : 1);
  EXPECT(first(out) == 2 + 6 + 6 + 3);
  return ok();
}
