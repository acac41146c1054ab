#include "sim/memory/atomic_operation.hpp"

#include <warpcheck/detail/narrow_float.hpp>

#include <bit>
#include <cmath>

namespace warpcheck::sim {
namespace {

template <class Real>
Real combine(abi::operation op, Real found, Real operand) {
  switch (op) {
    case abi::operation::add: return found + operand;
    case abi::operation::sub: return found - operand;
    case abi::operation::min: return operand < found ? operand : found;
    default: return found < operand ? operand : found;
  }
}

template <class Format>
std::uint64_t combine_narrow(abi::operation op, std::uint64_t found, std::uint64_t operand) {
  return Format::encode(combine(op, Format::decode(static_cast<std::uint16_t>(found)),
                                Format::decode(static_cast<std::uint16_t>(operand))));
}

}  // namespace

double real_value(std::uint64_t bits, abi::number type, std::size_t size) {
  if (type == abi::number::half) return detail::half_format::decode(static_cast<std::uint16_t>(bits));
  if (type == abi::number::bfloat16) return detail::bfloat16_format::decode(static_cast<std::uint16_t>(bits));
  return size == sizeof(double) ? std::bit_cast<double>(bits) : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

std::uint64_t AtomicOperation::perform_unchecked(void* address, Space space) const {
  return update_bits(address, size(),
                     [&](std::uint64_t found) { return writes_over(found) ? apply(found, space) : found; });
}

}  // namespace warpcheck::sim

namespace warpcheck::abi {

std::uint64_t real_written(atomic_form form, std::uint64_t found, std::uint64_t operand, bool in_shared) noexcept {
  const operation op = operation_of(form);
  if (type_of(form) == number::half) return sim::combine_narrow<detail::half_format>(op, found, operand);
  if (type_of(form) == number::bfloat16) return sim::combine_narrow<detail::bfloat16_format>(op, found, operand);
  if (size_of(form) == sizeof(double)) {
    return std::bit_cast<std::uint64_t>(sim::combine(op, std::bit_cast<double>(found), std::bit_cast<double>(operand)));
  }
  const bool adds = op <= operation::sub;
  // The adder in front of global memory flushes subnormals; shared memory's does not.
  const auto flush = [&](float value) {
    return adds && !in_shared && std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0F, value) : value;
  };
  const auto as_float = [&](std::uint64_t bits) {
    return flush(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  };
  const float result = flush(sim::combine(op, as_float(found), as_float(operand)));
  constexpr std::uint32_t kCanonicalNan = 0x7fffffff;
  return adds && std::isnan(result) ? kCanonicalNan : std::bit_cast<std::uint32_t>(result);
}

}  // namespace warpcheck::abi
