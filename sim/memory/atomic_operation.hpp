// An atomic with its operands, and the memory that it acts on.
#pragma once

#include <warpcheck/detail/atomic_result.hpp>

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
  [[nodiscard]] abi::operation op() const { return abi::operation_of(form_); }
  [[nodiscard]] std::size_t size() const { return abi::size_of(form_); }
  [[nodiscard]] abi::number type() const { return abi::type_of(form_); }
  [[nodiscard]] memory_order order_on_failure() const { return static_cast<memory_order>(abi::field_of(form_, 19, 3)); }

  [[nodiscard]] bool writes_over(std::uint64_t found) const { return abi::writes_over(form_, found, expected_); }
  [[nodiscard, gnu::always_inline]] std::uint64_t apply(std::uint64_t found, Space space) const {
    return abi::value_written(form_, found, operand_, space == Space::shared);
  }
  /// Performs it on memory that the simulator does not watch, and returns the value found.
  std::uint64_t perform_unchecked(void* address, Space space) const;

 private:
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
