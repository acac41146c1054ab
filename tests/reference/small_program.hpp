// Seeded random programs of three threads, small enough to enumerate.
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <sstream>
#include <string>
#include <warpcheck/memory_order.hpp>

namespace test {

using warpcheck::memory_order;
using warpcheck::scope;

enum class Act : std::uint8_t { plain_load, plain_store, load, store, exchange, swap_if_zero, wait, fence, barrier };

struct Op {
  unsigned thread = 0;
  Act act = Act::load;
  unsigned location = 0;
  int value = 0;  ///< differs from op to op
  memory_order order = memory_order::relaxed;
  scope reach = scope::device;

  [[nodiscard]] bool reads() const {
    return act == Act::plain_load || act == Act::load || (act >= Act::exchange && act <= Act::wait);
  }
};

/// Threads 0 and 1 share a block; a barrier is for both of them.
struct SmallProgram {
  static constexpr unsigned kThreads = 3;
  static constexpr unsigned kLocations = 8;
  static constexpr unsigned kMostOps = 14;

  std::array<Op, kMostOps> ops{};
  unsigned size = 0;

  [[nodiscard]] bool runs(unsigned index, unsigned thread) const {
    return ops[index].act == Act::barrier ? thread < 2 : ops[index].thread == thread;
  }
  void add(Op op) {
    op.value = static_cast<int>(size) + 1;
    if (size < kMostOps) ops[size++] = op;
  }

  [[nodiscard]] std::string text() const {
    constexpr std::array kActs{"plain load",   "plain store", "load",  "store",  "exchange",
                               "swap if zero", "wait",        "fence", "barrier"};
    std::ostringstream lines;
    for (unsigned index = 0; index < size; ++index) {
      const Op& op = ops[index];
      lines << "T" << op.thread << ": " << kActs.at(static_cast<std::size_t>(op.act)) << " at " << op.location
            << ", value " << op.value << ", order " << static_cast<int>(op.order) << ", scope "
            << static_cast<int>(op.reach) << '\n';
    }
    return lines.str();
  }
};

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}
  unsigned below(unsigned count) { return static_cast<unsigned>(random_() % count); }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<unsigned>(choices.size()))];
  }

 private:
  std::mt19937_64 random_;
};

/// Atomics and fences of any order on two locations, as in a litmus test.
inline SmallProgram random_litmus(std::uint64_t seed, bool has_narrow_scopes) {
  using enum memory_order;
  Dice dice(seed);
  SmallProgram program;
  const unsigned threads = dice.one_of({2U, 2U, 3U});
  for (unsigned thread = 0; thread < threads; ++thread) {
    unsigned location = dice.below(2);
    for (unsigned count = 0; count < 2; ++count, location = dice.below(8) == 0 ? location : 1 - location) {
      const auto reach = [&] { return has_narrow_scopes && dice.below(6) == 0 ? scope::block : scope::device; };
      if (count == 1 && dice.below(4) == 0)
        program.add({2 - thread, Act::fence, 0, 0, dice.one_of({acq_rel, seq_cst}), reach()});
      const Act act = dice.one_of(
          {Act::load, Act::load, Act::load, Act::store, Act::store, Act::store, Act::exchange, Act::swap_if_zero});
      program.add(
          {2 - thread, act, location, 0, dice.one_of({relaxed, relaxed, relaxed, acq_rel, acq_rel, seq_cst}), reach()});
    }
  }
  return program;
}

/// Plain accesses, passed on by flags that are each set once and waited for, so that every schedule orders the same.
/// Without `has_fences`, every scope is the device's too.
inline SmallProgram random_hand_offs(std::uint64_t seed, bool has_fences) {
  using enum memory_order;
  Dice dice(seed);
  SmallProgram program;
  const auto reach = [&] {
    return has_fences && dice.below(8) == 0 ? dice.one_of({scope::warp, scope::block}) : scope::device;
  };
  const auto access = [&](unsigned thread) {
    program.add({thread, dice.one_of({Act::plain_load, Act::plain_store}), dice.below(4) / 3});
  };
  const auto synchronize = [&](unsigned thread, Act act, unsigned flag) {
    const bool by_fence = has_fences && dice.below(3) == 0;
    const Op fence{thread, Act::fence, 0, 0, acq_rel, reach()};
    if (by_fence && act != Act::wait) program.add(fence);
    program.add({thread, act, flag, 0, by_fence || dice.below(8) == 0 ? relaxed : acq_rel, reach()});
    if (by_fence && act == Act::wait) program.add(fence);
  };

  unsigned thread = dice.below(3);
  access(thread);
  for (unsigned flag = 2; flag < 5; ++flag) {
    const unsigned next = (thread + 1 + dice.below(2)) % 3;
    if (dice.below(4) == 0) {
      program.add({0, Act::barrier});
    } else {
      synchronize(thread, dice.one_of({Act::store, Act::exchange}), flag);
      if (dice.below(8) == 0) access(thread);
      synchronize(next, Act::wait, flag);
    }
    thread = next;
    if (dice.below(4) != 0) access(thread);
  }
  return program;
}

}  // namespace test
