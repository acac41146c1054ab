// How each cell of global memory was written, over all the executions of one launch that are tried.
#pragma once

#include <map>
#include <random>
#include <set>
#include <unordered_map>

#include "sim/checks/journal.hpp"

namespace warpcheck::sim {

/// The float atomics that were added to a cell since it was last stored to.
struct FloatSum {
  abi::number type{};
  long double exact = 0;
  long double magnitude = 0;  ///< the sum of the absolute values
  double grain = HUGE_VAL;    ///< a power of two of which every term is a multiple
  std::uint64_t additions = 0;
  ThreadId first_thread{};
  bool is_contended = false;

  void include(double term);
  /// How far from `exact` the additions can end, in any order; 0 if no order rounds.
  [[nodiscard]] long double bound(std::size_t size) const;
};

enum class Rounding : std::uint8_t { as_host, up, down, at_random };

class Provenance final : public Journal {
 public:
  struct Writer {
    std::optional<abi::number> type;  ///< known only for an atomic
    Offset first = 0;
    Offset stride = 0;  ///< divides the distance between any two of its writes
  };
  struct Buffer {
    Offset offset = 0;
    std::vector<SiteId> writer_of_byte;  ///< the last, or 0
    std::map<SiteId, Writer> writers;
  };
  /// What atomic stores, exchanges and compare-and-swaps tried to put in a cell.
  struct Offers {
    std::set<std::uint64_t> values;
    bool is_whole = true;  ///< nothing else wrote the cell, and every execution offered the same
  };

  void watch(Offset offset, std::size_t size) { buffers_[offset] = {offset, std::vector<SiteId>(size), {}}; }
  void start_execution(Rounding rounding);
  void add(const Entry& entry) override;
  int rounding_direction() override;

  [[nodiscard]] const Buffer& buffer(Offset offset) const { return buffers_.at(offset); }
  /// Null unless float atomics wrote the cell last, in the execution of this number.
  [[nodiscard]] const FloatSum* sum(std::size_t execution, Offset cell) const;
  [[nodiscard]] const Offers* offers(Offset cell) const;
  [[nodiscard]] std::size_t executions() const { return sums_.size(); }
  [[nodiscard]] bool may_round_otherwise() const { return may_round_otherwise_; }
  [[nodiscard]] bool may_depend_on_order() const { return may_depend_on_order_; }

 private:
  void add_to_sum(const Entry& entry);
  void note_writer(Buffer& buffer, const Entry& entry, bool writes);

  std::map<Offset, Buffer> buffers_;
  std::vector<std::unordered_map<Offset, FloatSum>> sums_;
  std::unordered_map<Offset, Offers> offers_;
  Rounding rounding_ = Rounding::as_host;
  std::minstd_rand random_;  // NOLINT(cert-msc32-c, cert-msc51-cpp): a comparison repeats
  bool may_round_otherwise_ = false;
  bool may_depend_on_order_ = false;
};

}  // namespace warpcheck::sim
