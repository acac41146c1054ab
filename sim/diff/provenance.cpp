#include "sim/diff/provenance.hpp"

#include <cmath>
#include <numeric>

namespace warpcheck::sim {

void FloatSum::include(double term) {
  exact += term;
  magnitude += std::abs(term);
  if (term == 0 || !std::isfinite(term)) return;
  int exponent = 0;
  const auto digits = static_cast<std::uint64_t>(std::ldexp(std::abs(std::frexp(term, &exponent)), 53));
  grain = std::min(grain, std::ldexp(1.0, exponent - 53 + std::countr_zero(digits)));
}

// Each addition has a relative error of at most u, so n of them in any order err by at most ((1 + u)^n - 1) times the
// sum of the magnitudes (Higham, Accuracy and Stability of Numerical Algorithms, chapter 4).
long double FloatSum::bound(std::size_t size) const {
  const int precision = type == abi::number::half       ? 11
                        : type == abi::number::bfloat16 ? 8
                        : size == sizeof(float)         ? 24
                                                        : 53;
  // Global memory flushes subnormal floats: the operand, and the result.
  const long double flushed = type == abi::number::floating && size == sizeof(float) ? 0x1p-126L : 0;
  if (grain >= flushed && magnitude < std::ldexp(static_cast<long double>(grain), precision)) return 0;
  const auto count = static_cast<long double>(additions);
  return std::expm1(count * std::log1p(std::ldexp(1.0L, -precision))) * magnitude + 2 * count * flushed;
}

void Provenance::start_execution(Rounding rounding) {
  rounding_ = rounding;
  sums_.emplace_back();
}

int Provenance::rounding_direction() {
  may_round_otherwise_ = true;
  if (rounding_ == Rounding::as_host) return 0;
  return rounding_ == Rounding::up || (rounding_ == Rounding::at_random && (random_() & 256U) != 0) ? 1 : -1;
}

void Provenance::add_to_sum(const Entry& entry) {
  const AtomicOperation& operation = *entry.operation;
  const auto real = [&](std::uint64_t bits) { return real_value(bits, operation.type(), entry.size); };
  FloatSum& sum = sums_.back()[entry.offset];
  if (sum.additions++ == 0) {
    sum.type = operation.type();
    sum.first_thread = entry.thread;
    sum.include(real(entry.found));
  }
  sum.include(operation.op() == abi::operation::add ? real(operation.operand()) : -real(operation.operand()));
  sum.is_contended = sum.is_contended || entry.thread != sum.first_thread;

  // Another order may round this addition the other way, and the kernel may go on to use the sum.
  const std::uint64_t result = load_bits(address_of(entry.offset), entry.size);
  if (!sum.is_contended || !std::isnormal(real(result)) || real(result) == sum.exact) return;
  const int away_from_zero = rounding_direction() * (real(result) < 0 ? -1 : 1);
  store_bits(address_of(entry.offset), entry.size, result + static_cast<std::uint64_t>(away_from_zero));
}

void Provenance::note_writer(Buffer& buffer, const Entry& entry, bool writes) {
  const auto bytes = buffer.writer_of_byte.begin() + static_cast<std::ptrdiff_t>(entry.offset - buffer.offset);
  const bool offers = entry.operation && entry.operation->op() <= abi::operation::compare_exchange;
  if (offers) {
    const bool had_other_writer = *bytes != 0 && !offers_.contains(entry.offset);
    Offers& known = offers_[entry.offset];
    const bool is_new = known.values.insert(entry.operation->operand()).second;
    known.is_whole = known.is_whole && !had_other_writer && (!is_new || executions() <= 1);
  } else if (const auto known = offers_.find(entry.offset); known != offers_.end()) {
    known->second.is_whole = false;
  }
  if (!writes) return;
  std::fill_n(bytes, entry.size, entry.site);
  Writer& writer = buffer.writers.try_emplace(entry.site, Writer{.first = entry.offset}).first->second;
  writer.stride = std::gcd(writer.stride, std::max(entry.offset, writer.first) - std::min(entry.offset, writer.first));
  if (entry.operation) writer.type = entry.operation->type();
}

void Provenance::add(const Entry& entry) {
  if (entry.kind != Entry::Kind::access) return;
  const Access access = sites.access(entry.site);
  may_depend_on_order_ = may_depend_on_order_ || !access.is_plain();
  if (!access.writes()) return;
  const bool adds = entry.operation && entry.operation->type() >= abi::number::floating &&
                    (access.op() == abi::operation::add || access.op() == abi::operation::sub);
  if (adds) {
    add_to_sum(entry);
  } else {
    for (Offset cell = entry.offset; cell < entry.offset + entry.size && !sums_.back().empty(); cell += 2)
      sums_.back().erase(cell);
  }
  const auto above = buffers_.upper_bound(entry.offset);
  if (above == buffers_.begin()) return;
  Buffer& buffer = std::prev(above)->second;
  if (entry.offset + entry.size <= buffer.offset + buffer.writer_of_byte.size())
    note_writer(buffer, entry, !entry.operation || entry.operation->writes_over(entry.found));
}

const FloatSum* Provenance::sum(std::size_t execution, Offset cell) const {
  const auto found = sums_[execution].find(cell);
  return found == sums_[execution].end() ? nullptr : &found->second;
}

const Provenance::Offers* Provenance::offers(Offset cell) const {
  const auto found = offers_.find(cell);
  return found == offers_.end() ? nullptr : &found->second;
}

}  // namespace warpcheck::sim
