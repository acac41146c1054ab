// Counts final states on the GPU, so that millions of instances need no copy to the host.
#pragma once

#include <vector>

#include "record_writer.hpp"

namespace warpcheck::recorder {

using Word = unsigned long long;

/// A hash table whose rows are a key, a count and a state.
class Tally {
 public:
  static constexpr unsigned kRows = 4096;

  static std::size_t bytes_for(unsigned words) { return sizeof(Word) * (kRows * (2 + words) + 1); }
  /// `memory` is zeroed device memory.
  Tally(void* memory, unsigned words) : rows_(static_cast<Word*>(memory)), words_(words) {}

  __device__ void count(const Word* state) const {
    Word key = 0;
    for (unsigned index = 0; index < words_; ++index) {
      key = (key + state[index] + 1) * 0x9e3779b97f4a7c15ULL;
      key = (key ^ key >> 29U) * 0xbf58476d1ce4e5b9ULL;
      key ^= key >> 32U;
    }
    key |= 1U;
    for (unsigned probe = 0; probe < kRows; ++probe) {
      Word* row = rows_ + ((key >> 1U) + probe) % kRows * (2 + words_);
      const Word found = *static_cast<volatile Word*>(row) == key ? key : atomicCAS(row, 0, key);
      for (unsigned index = 0; index < words_ && found == 0; ++index) row[2 + index] = state[index];
      if (found != 0 && found != key) continue;
      atomicAdd(row + 1, 1);
      return;
    }
    atomicAdd(rows_ + kRows * (2 + words_), 1);
  }

  void write(Writer& writer) const {
    std::vector<Word> rows(bytes_for(words_) / sizeof(Word));
    check(cudaMemcpy(rows.data(), rows_, bytes_for(words_), cudaMemcpyDeviceToHost));
    if (rows.back() != 0) give_up("the instances end in more than 4,096 different states");
    std::vector<const Word*> used;
    for (const Word* row = rows.data(); row != &rows.back(); row += 2 + words_) {
      if (row[0] != 0) used.push_back(row);
    }
    writer.array(used.size());
    for (const Word* row : used) {
      writer.map(2).text("count").number(row[1]).text("words").array(words_);
      for (unsigned index = 0; index < words_; ++index) writer.number(row[2 + index]);
    }
  }

 private:
  Word* rows_;
  unsigned words_;
};

}  // namespace warpcheck::recorder
