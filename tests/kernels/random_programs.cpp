// The race check, with its summaries and quick paths, against the definition of a race, on random programs.
#include <algorithm>
#include <array>
#include <bitset>
#include <random>
#include <sstream>

#include "support.hpp"

using namespace test;

namespace {

constexpr unsigned kBlocks = 3;
constexpr std::array kRanks{0U, 1U, 2U, 32U, 33U};
constexpr unsigned kActors = kBlocks * kRanks.size();
constexpr unsigned kBytes = 16;
constexpr std::size_t kMaxSteps = 96;

enum class Action : std::uint8_t { read, write, atomic_load, atomic_add, barrier, warp_barrier, signal, wait };

struct Step {
  Action action = Action::read;
  unsigned actor = 0;  ///< for a barrier, any actor of the block
  bool in_shared = false;
  unsigned offset = 0;  ///< or the number of a flag, or a mask of lanes
  unsigned size = 0;
  scope reach = scope::device;
  bool by_fence = false;
};

constexpr unsigned block_of(unsigned actor) { return actor / kRanks.size(); }
constexpr unsigned rank_of(unsigned actor) { return kRanks.at(actor % kRanks.size()); }

/// A program in one order in which it can run. Its synchronization is the same in every other.
class Program {
 public:
  explicit Program(std::uint64_t seed) : random_(seed) {
    // Most programs are free of races but for at most one access, which leaves no second race to hide a miss.
    const std::size_t length = 8 + pick(kMaxSteps - 8);
    bool may_race = pick(2) == 0;
    const unsigned reads_in_16 = 6 + pick(10);
    while (steps.size() < length) {
      if (pick(2) == 0) {
        synchronize();
        continue;
      }
      const Step access = random_access(reads_in_16);
      const unsigned races = count_races(access);
      if (races > (may_race && steps.size() > length / 2 ? 1U : 0U)) continue;
      if (races > 0) {
        may_race = false;
        has_race = true;
      }
      known_.at(access.actor).set(steps.size());
      steps.push_back(access);
    }
  }

  std::vector<Step> steps;
  bool has_race = false;

 private:
  using Known = std::bitset<kMaxSteps>;

  unsigned pick(std::size_t count) { return static_cast<unsigned>(random_() % count); }

  Step random_access(unsigned reads_in_16) {
    const bool writes = pick(16) >= reads_in_16;
    const bool is_atomic = pick(4) == 0;
    const unsigned size = is_atomic ? 4 : std::array{1U, 2U, 4U, 4U, 4U, 8U}.at(pick(6));
    const Action action =
        is_atomic ? (writes ? Action::atomic_add : Action::atomic_load) : (writes ? Action::write : Action::read);
    return {action,       pick(kActors),
            pick(3) == 0, pick(kBytes / size) * size,
            size,         pick(4) == 0 ? scope::block : scope::device};
  }

  [[nodiscard]] unsigned count_races(const Step& later) const {
    const auto writes = [](const Step& step) {
      return step.action == Action::write || step.action == Action::atomic_add;
    };
    unsigned races = 0;
    for (std::size_t index = 0; index < steps.size(); ++index) {
      const Step& earlier = steps[index];
      const bool same_block = block_of(earlier.actor) == block_of(later.actor);
      const auto is_atomic_to_other = [&](const Step& step) {
        return step.action >= Action::atomic_load && (same_block || step.reach == scope::device);
      };
      const bool overlaps = earlier.action <= Action::atomic_add && earlier.in_shared == later.in_shared &&
                            (same_block || !later.in_shared) && earlier.offset < later.offset + later.size &&
                            later.offset < earlier.offset + earlier.size;
      races += overlaps && (writes(earlier) || writes(later)) && !known_.at(later.actor).test(index) &&
                       !(is_atomic_to_other(earlier) && is_atomic_to_other(later))
                   ? 1
                   : 0;
    }
    return races;
  }

  template <class Predicate>
  void meet(Predicate takes_part) {
    Known all;
    for (unsigned actor = 0; actor < kActors; ++actor) all |= takes_part(actor) ? known_.at(actor) : Known();
    for (unsigned actor = 0; actor < kActors; ++actor) known_.at(actor) |= takes_part(actor) ? all : Known();
  }

  void synchronize() {
    Step step{.actor = pick(kActors), .reach = pick(4) == 0 ? scope::block : scope::device, .by_fence = pick(2) == 0};
    const auto in_block = [&](unsigned actor) { return block_of(actor) == block_of(step.actor); };
    const unsigned kind = pick(8);
    if (kind == 0) {
      step.action = Action::barrier;
      meet(in_block);
    } else if (kind == 1) {
      step.action = Action::warp_barrier;
      step.offset = std::array{3U, 5U, 6U, UINT32_MAX}.at(pick(4));
      meet([&](unsigned actor) {
        return in_block(actor) && rank_of(actor) < 32 && (step.offset >> rank_of(actor) & 1U) != 0;
      });
    } else if (kind < 4 || signals_.empty()) {
      step.action = Action::signal;
      step.offset = static_cast<unsigned>(signals_.size());
      // A fence also releases through the thread's later signals, whatever their own scope.
      if (step.by_fence && step.reach == scope::device) fenced_.at(step.actor) = known_.at(step.actor);
      signals_.push_back({step, known_.at(step.actor), step.by_fence ? fenced_.at(step.actor) : Known()});
      if (!step.by_fence) step.reach = signals_.back().step.reach = scope::device;
    } else {
      step.action = Action::wait;
      step.offset = static_cast<unsigned>(signals_.size()) - 1 - pick(std::min<std::size_t>(signals_.size(), 4));
      step.reach = scope::device;
      const Signal& signal = signals_[step.offset];
      const bool reaches = signal.step.reach == scope::device || in_block(signal.step.actor);
      known_.at(step.actor) |= reaches ? signal.released : signal.fenced;
    }
    steps.push_back(step);
  }

  struct Signal {
    Step step;
    Known released;
    Known fenced;
  };
  std::mt19937_64 random_;
  std::array<Known, kActors> known_{};
  std::array<Known, kActors> fenced_{};
  std::vector<Signal> signals_;
};

template <class T>
void access_plainly(char* place, bool writes, unsigned value, std::uint64_t& sum) {
  if (writes) {
    *reinterpret_cast<T*>(place) = static_cast<T>(value);
  } else {
    sum += *reinterpret_cast<T*>(place);
  }
}

void perform(const Step& step, thread t, char* place, int* flags, std::uint64_t& sum) {
  const bool writes = step.action == Action::write;
  switch (step.action) {
    case Action::read:
    case Action::write:
      if (step.size == 1) access_plainly<std::uint8_t>(place, writes, t.rank(), sum);
      if (step.size == 2) access_plainly<std::uint16_t>(place, writes, t.rank(), sum);
      if (step.size == 4) access_plainly<std::uint32_t>(place, writes, t.rank(), sum);
      if (step.size == 8) access_plainly<std::uint64_t>(place, writes, t.rank(), sum);
      break;
    case Action::atomic_load: atomic_load(*reinterpret_cast<int*>(place), memory_order::relaxed, step.reach); break;
    case Action::atomic_add: atomic_add(*reinterpret_cast<int*>(place), 1, memory_order::relaxed, step.reach); break;
    case Action::signal:
      if (step.by_fence) atomic_fence(memory_order::release, step.reach);
      atomic_store(flags[step.offset], 1, step.by_fence ? memory_order::relaxed : memory_order::release);
      break;
    default:
      while (atomic_load(flags[step.offset], step.by_fence ? memory_order::relaxed : memory_order::acquire) == 0) {
      }
      if (step.by_fence) atomic_fence(memory_order::acquire);
  }
}

/// Under `cxx`, where only release and acquire order.
report run(const Program& program, unsigned blocks, unsigned jobs) {
  const device gpu({.model = "cxx", .jobs = jobs});
  const auto steps = gpu.upload(program.steps);
  const auto global = gpu.zeros<char>(kBytes);
  const auto flags = gpu.zeros<int>(kMaxSteps);
  const auto sums = gpu.zeros<std::uint64_t>(kActors);
  return gpu.launch(
      blocks, 34,
      [=, steps = steps.data(), count = steps.size(), global = global.data(), flags = flags.data(),
       sums = sums.data()](thread t) {
        WARPCHECK_SHARED(shared, std::uint64_t[kBytes / 8]);
        const unsigned spacing = blocks / kBlocks;
        if (t.block_index().x % spacing != 0 || (t.rank() > 2 && t.rank() < 32)) return;
        const unsigned actor = t.block_index().x / spacing * 5 + (t.rank() < 32 ? t.rank() : t.rank() - 29);
        if (t.rank() < kBytes / 8) shared[t.rank()] = 0;
        t.sync_block();
        std::uint64_t sum = 0;
        for (std::size_t index = 0; index < count; ++index) {
          const Step step = steps[index];
          if (block_of(step.actor) != block_of(actor)) continue;
          if (step.action == Action::barrier) {
            t.sync_block();
          } else if (step.action == Action::warp_barrier) {
            if (t.rank() < 32 && (step.offset >> t.rank() & 1U) != 0) t.sync_warp(step.offset);
          } else if (step.actor == actor) {
            perform(step, t, (step.in_shared ? reinterpret_cast<char*>(shared) : global) + step.offset, flags, sum);
          }
        }
        sums[actor] = sum;
      });
}

std::string describe(const Program& program) {
  constexpr std::array kNames{"read",    "write",        "atomic load", "atomic add",
                              "barrier", "warp barrier", "signal",      "wait"};
  std::ostringstream text;
  for (const Step& step : program.steps) {
    text << "block " << block_of(step.actor) << " thread " << rank_of(step.actor) << ": "
         << kNames.at(static_cast<std::size_t>(step.action)) << (step.in_shared ? " shared " : " ") << step.offset
         << " size " << step.size << (step.reach == scope::block ? " block" : "")
         << (step.by_fence ? " fence\n" : "\n");
  }
  return text.str();
}

void check_programs(std::uint64_t first_seed, std::uint64_t count, unsigned blocks, unsigned jobs) {
  std::uint64_t racy = 0;
  for (std::uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
    const Program program(seed);
    const report found = run(program, blocks, jobs);
    const bool found_race = std::ranges::any_of(
        found.findings(), [](const finding& each) { return each.kind <= finding_kind::atomicity_violation; });
    INFO("seed ", seed, "\n", describe(program), found.text());
    REQUIRE(found_race == program.has_race);
    racy += program.has_race ? 1 : 0;
  }
  CHECK(racy > count / 4);
  CHECK(racy < count * 3 / 4);
}

}  // namespace

TEST_CASE("random programs on one worker") { check_programs(0, 4000, kBlocks, 1); }

TEST_CASE("random programs on several workers") { check_programs(1'000'000, 1000, 128 * kBlocks, 3); }
