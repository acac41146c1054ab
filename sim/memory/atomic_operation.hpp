// What each atomic computes, as NVIDIA hardware does it.
#pragma once

#include <warpcheck/detail/abi.hpp>

#include <algorithm>
#include <bit>

#include "sim/memory/arena.hpp"

namespace warpcheck::sim {

constexpr std::uint64_t low_bytes(std::uint64_t bits, std::size_t size) {
  return bits & ~std::uint64_t{0} >> (64 - 8 * size);
}

constexpr std::int64_t signed_value(std::uint64_t bits, std::size_t size) {
  const std::uint64_t sign = std::uint64_t{1} << (8 * size - 1);
  return static_cast<std::int64_t>((bits ^ sign) - sign);
}

/// For any of the floating-point types.
double real_value(std::uint64_t bits, abi::number type, std::size_t size);

class AtomicOperation {
 public:
  AtomicOperation(abi::atomic_form form, std::uint64_t operand, std::uint64_t expected)
      : form_(form), operand_(operand), expected_(expected) {}

  [[nodiscard]] std::uint64_t operand() const { return operand_; }
  [[nodiscard]] std::uint64_t expected() const { return expected_; }
  [[nodiscard]] std::uint64_t truncated(std::uint64_t bits) const { return low_bytes(bits, size()); }
  [[nodiscard]] abi::atomic_form form() const { return form_; }
  [[nodiscard]] abi::operation op() const { return static_cast<abi::operation>(field(0, 4)); }
  [[nodiscard]] std::size_t size() const { return field(9, 4); }
  [[nodiscard]] abi::number type() const { return static_cast<abi::number>(field(16, 3)); }
  [[nodiscard]] memory_order order_on_failure() const { return static_cast<memory_order>(field(19, 3)); }

  /// Whether it writes a location that holds `found`. A compare-and-swap that fails only reads.
  [[nodiscard]] bool writes_over(std::uint64_t found) const {
    return op() == abi::operation::compare_exchange ? found == expected_ : op() != abi::operation::load;
  }

  /// The value that it writes. Bits beyond its size are ignored.
  [[nodiscard, gnu::always_inline]] std::uint64_t apply(std::uint64_t found, Space space) const {
    if (op() != abi::operation::add) return apply_any(found, space);
    if (type() < abi::number::floating) return found + operand_;
    if (type() == abi::number::floating && size() == sizeof(float)) {
      // Far from the subnormals, where a GPU adds as any processor does.
      const float sum = std::bit_cast<float>(static_cast<std::uint32_t>(found)) +
                        std::bit_cast<float>(static_cast<std::uint32_t>(operand_));
      if (__builtin_fabsf(sum) > 0x1p-100F) return std::bit_cast<std::uint32_t>(sum);
    }
    return apply_to_real(found, space);
  }
  /// Performs it on memory that the simulator does not watch, and returns the value found.
  std::uint64_t perform_unchecked(void* address, Space space) const;

 private:
  [[nodiscard]] std::uint64_t apply_any(std::uint64_t found, Space space) const {
    if (op() <= abi::operation::compare_exchange) return operand_;
    if (type() >= abi::number::floating) return apply_to_real(found, space);
    switch (op()) {
      case abi::operation::sub: return found - operand_;
      case abi::operation::min: return is_less(operand_, found) ? operand_ : found;
      case abi::operation::max: return is_less(found, operand_) ? operand_ : found;
      case abi::operation::inc: return found >= operand_ ? 0 : found + 1;
      case abi::operation::dec: return found == 0 || found > operand_ ? operand_ : found - 1;
      case abi::operation::bit_and: return found & operand_;
      case abi::operation::bit_or: return found | operand_;
      default: return found ^ operand_;
    }
  }

  [[nodiscard]] unsigned field(unsigned shift, unsigned bits) const {
    return static_cast<unsigned>(form_) >> shift & ((1U << bits) - 1);
  }
  [[nodiscard]] bool is_less(std::uint64_t left, std::uint64_t right) const {
    const std::uint64_t sign = type() == abi::number::signed_integer ? std::uint64_t{1} << (8 * size() - 1) : 0;
    return (left ^ sign) < (right ^ sign);
  }
  [[nodiscard]] std::uint64_t apply_to_real(std::uint64_t found, Space space) const;

  abi::atomic_form form_;
  std::uint64_t operand_;
  std::uint64_t expected_;
};

/// Calls `visit` with the address as a pointer to the unsigned integer of this size.
template <class Visit>
auto visit_word(void* address, std::size_t size, Visit visit) {
  if (size == 4) return visit(static_cast<std::uint32_t*>(address));
  if (size == 8) return visit(static_cast<std::uint64_t*>(address));
  return size == 2 ? visit(static_cast<std::uint16_t*>(address)) : visit(static_cast<std::uint8_t*>(address));
}

inline std::uint64_t load_bits(void* address, std::size_t size) {
  return visit_word(address, size, [](auto* word) -> std::uint64_t { return __atomic_load_n(word, __ATOMIC_RELAXED); });
}

/// Replaces the value with what `change` makes of it, as one step of the host's. Returns the value found.
template <class Change>
std::uint64_t update_bits(void* address, std::size_t size, Change change) {
  return visit_word(address, size, [&]<class Word>(Word* word) -> std::uint64_t {
    Word found = __atomic_load_n(word, __ATOMIC_SEQ_CST);
    for (auto wanted = static_cast<Word>(change(found)); wanted != found; wanted = static_cast<Word>(change(found))) {
      if (__atomic_compare_exchange_n(word, &found, wanted, true, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) break;
    }
    return found;
  });
}

/// Returns the value as stored.
inline std::uint64_t store_bits(void* address, std::size_t size, std::uint64_t bits) {
  return visit_word(address, size, [&]<class Word>(Word* word) -> std::uint64_t {
    __atomic_store_n(word, static_cast<Word>(bits), __ATOMIC_RELAXED);
    return static_cast<Word>(bits);
  });
}

}  // namespace warpcheck::sim
