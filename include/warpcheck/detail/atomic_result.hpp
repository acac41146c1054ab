// What each atomic computes, as NVIDIA hardware does it. Valid C++14.
#pragma once

#include <warpcheck/detail/abi.hpp>
#include <warpcheck/detail/bits.hpp>

namespace warpcheck {
namespace abi {

/// `value_written` for any update of a floating-point type.
WARPCHECK_API std::uint64_t real_written(atomic_form form, std::uint64_t found, std::uint64_t operand,
                                         bool in_shared) noexcept;

/// The value that an atomic writes over `found`. Bits beyond its size are ignored.
WARPCHECK_INLINE std::uint64_t value_written(atomic_form form, std::uint64_t found, std::uint64_t operand,
                                             bool in_shared) {
  const operation op = operation_of(form);
  const number type = type_of(form);
  if (op == operation::add && type < number::floating) return found + operand;
  if (op == operation::add && type == number::floating && size_of(form) == sizeof(float)) {
    // Far from the subnormals, where a GPU adds as any processor does.
    const float sum = detail::from_bits<float>(found) + detail::from_bits<float>(operand);
    if (__builtin_fabsf(sum) > 1e-30F) return detail::to_bits(sum);
  }
  if (op <= operation::compare_exchange) return operand;
  if (type >= number::floating) return real_written(form, found, operand, in_shared);
  const std::uint64_t sign = type == number::signed_integer ? std::uint64_t{1} << (8 * size_of(form) - 1) : 0;
  switch (op) {
    case operation::sub: return found - operand;
    case operation::min: return (operand ^ sign) < (found ^ sign) ? operand : found;
    case operation::max: return (found ^ sign) < (operand ^ sign) ? operand : found;
    case operation::inc: return found >= operand ? 0 : found + 1;
    case operation::dec: return found == 0 || found > operand ? operand : found - 1;
    case operation::bit_and: return found & operand;
    case operation::bit_or: return found | operand;
    default: return found ^ operand;
  }
}

/// Whether it writes a location that holds `found`. A compare-and-swap that fails only reads.
WARPCHECK_INLINE bool writes_over(atomic_form form, std::uint64_t found, std::uint64_t expected) {
  return operation_of(form) == operation::compare_exchange ? found == expected : operation_of(form) != operation::load;
}

}  // namespace abi
}  // namespace warpcheck
