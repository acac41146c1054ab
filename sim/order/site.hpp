// A site is one way in which one instruction of the program touches memory. Shadow records name it in 15 bits.
#pragma once

#include <warpcheck/detail/abi.hpp>

#include <array>
#include <atomic>

#include "sim/platform/call_stack.hpp"

namespace warpcheck::sim {

enum class Strength : std::uint8_t {
  plain,
  volatile_access,
  fenced_volatile,  ///< a volatile store after a fence: CUDA's traditional flag
  atomic
};

/// An access as the program wrote it. The low bits are those of `abi::atomic_form`.
class Access {
 public:
  /// The size of a struct, a copy or a vector, which hardware may split.
  static constexpr std::size_t kAggregate = 0;

  constexpr Access() = default;
  constexpr Access(Strength strength, abi::atomic_form form)
      : bits_(static_cast<std::uint16_t>((static_cast<unsigned>(form) & 0x1fffU) | static_cast<unsigned>(strength)
                                                                                       << 13U)) {}
  constexpr Access(Strength strength, abi::operation op, std::size_t size, memory_order order = memory_order::relaxed,
                   scope reach = scope::system)
      : Access(strength,
               abi::make_form(op, abi::number::unsigned_integer, size > 8 ? kAggregate : size, order, reach, order)) {}

  [[nodiscard]] constexpr abi::operation op() const { return static_cast<abi::operation>(bits_ & 15U); }
  [[nodiscard]] constexpr memory_order order() const { return static_cast<memory_order>(bits_ >> 4U & 7U); }
  [[nodiscard]] constexpr scope reach() const { return static_cast<scope>(bits_ >> 7U & 3U); }
  [[nodiscard]] constexpr std::size_t size() const { return bits_ >> 9U & 15U; }
  [[nodiscard]] constexpr Strength strength() const { return static_cast<Strength>(bits_ >> 13U); }
  [[nodiscard]] constexpr bool is_plain() const { return strength() == Strength::plain; }
  [[nodiscard]] constexpr bool frees() const { return is_plain() && op() == abi::operation::exchange; }
  [[nodiscard]] constexpr bool reads() const { return op() != abi::operation::store && !frees(); }
  [[nodiscard]] constexpr bool writes() const { return op() != abi::operation::load; }
  [[nodiscard]] constexpr std::uint16_t bits() const { return bits_; }

 private:
  std::uint16_t bits_ = 0;
};

/// Freeing memory counts as writing all of it.
inline constexpr Access kFree(Strength::plain, abi::operation::exchange, Access::kAggregate);

using SiteId = std::uint16_t;

class Sites {
 public:
  static constexpr std::size_t kCapacity = std::size_t{1} << 15U;

  /// 0 once the table is full.
  SiteId intern(Pc pc, Access access) {
    const std::uint64_t known = recall(pc, access);
    return known < kCapacity ? static_cast<SiteId>(known) : intern_slowly(pc, access);
  }
  /// At least `kCapacity` unless it is at hand.
  [[nodiscard]] std::uint64_t recall(Pc pc, Access access) const {
    return cache_[slot_of(pc, access)].load(std::memory_order_acquire) ^ pc * kCapacity;
  }

  [[nodiscard]] Access access(SiteId site) const { return accesses_[site]; }
  /// The stack on which the site first ran.
  [[nodiscard]] const CallStack& stack(SiteId site) const { return stacks_[site]; }
  [[nodiscard]] bool overflowed() const { return overflowed_; }

 private:
  static constexpr std::size_t slot_of(Pc pc, Access access) { return (pc + access.bits()) % kCapacity; }
  SiteId intern_slowly(Pc pc, Access access);

  /// [ pc ][ site: 15 ]. The pc and the slot determine the access.
  std::array<std::atomic<std::uint64_t>, kCapacity> cache_{};
  std::array<Access, kCapacity> accesses_{};
  std::array<CallStack, kCapacity> stacks_{};
  std::atomic<bool> overflowed_{false};
};

extern WARPCHECK_API constinit Sites sites;

}  // namespace warpcheck::sim
