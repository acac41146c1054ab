#include "sim/diff/judge.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <numeric>
#include <span>

#include "sim/checks/describe.hpp"

namespace warpcheck::sim {
namespace {

struct Extent {
  std::size_t start, size;
};

std::uint64_t bits_in(const Bytes& image, Extent cell) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &image[cell.start], cell.size);
  return bits;
}

/// Whether the value lies no further from those seen than they do from each other.
bool is_near(long double value, std::span<const long double> seen, long double slack) {
  const auto [least, most] = std::ranges::minmax(seen);
  return value >= least - (most - least) - slack && value <= most + (most - least) + slack;
}

class Judge {
 public:
  Judge(Versions versions, const Provenance& provenance, Offset buffer)
      : versions_(std::move(versions)), provenance_(&provenance), buffer_(&provenance.buffer(buffer)) {
    for (const Bytes& image : std::span(versions_.by_schedule).subspan(1))
      add_writers_that_differ(simulated(), image, order_dependent_);
    for (const Bytes& image : versions_.by_rounding)
      add_writers_that_differ(versions_.by_schedule.at(1), image, rounding_dependent_);
  }

  Judgement run() {
    for_each_difference([&](Extent) { ++result_.reordered; });
    sort_slots();
    for_each_difference([&](Extent cell) { judge(cell); });
    result_.reordered -= std::min(result_.reordered, result_.rounded + result_.undecided + result_.wrong);
    return result_;
  }

 private:
  [[nodiscard]] const Bytes& simulated() const { return versions_.by_schedule.front(); }
  [[nodiscard]] SiteId writer_at(std::size_t byte) const { return buffer_->writer_of_byte[byte]; }

  void add_writers_that_differ(const Bytes& one, const Bytes& other, std::set<SiteId>& writers) const {
    for (std::size_t byte = 0; byte < one.size(); ++byte) {
      if (one[byte] != other[byte]) writers.insert(writer_at(byte));
    }
  }

  /// A struct, and memory that nothing wrote, go by words.
  [[nodiscard]] Extent cell_at(std::size_t byte) const {
    std::size_t size = writer_at(byte) == 0 ? Access::kAggregate : sites.access(writer_at(byte)).size();
    if (size == Access::kAggregate) size = byte / 4 * 4 + 4 <= simulated().size() ? 4 : 1;
    return {byte / size * size, std::min(size, simulated().size() - byte / size * size)};
  }

  template <class Visit>
  void for_each_difference(Visit visit) const {
    for (std::size_t byte = 0; byte < simulated().size(); ++byte) {
      if (simulated()[byte] == versions_.hardware[byte]) continue;
      const Extent cell = cell_at(byte);
      visit(cell);
      byte = cell.start + cell.size - 1;
    }
  }

  /// Puts in order the elements that atomics handed out. `places` gets where each was before.
  [[nodiscard]] static Bytes sorted(Bytes image, const std::vector<std::size_t>& slots, std::size_t stride,
                                    std::vector<std::size_t>* places = nullptr) {
    const Bytes unsorted = image;
    const std::size_t word = std::gcd(stride, std::size_t{4});
    std::vector<std::size_t> order = slots;
    std::ranges::stable_sort(order, [&](std::size_t one, std::size_t other) {
      std::size_t part = 0;
      while (part + word < stride && bits_in(unsorted, {one + part, word}) == bits_in(unsorted, {other + part, word}))
        part += word;
      return bits_in(unsorted, {one + part, word}) < bits_in(unsorted, {other + part, word});
    });
    for (std::size_t index = 0; index < slots.size(); ++index)
      std::memcpy(&image[slots[index]], &unsorted[order[index]], stride);
    if (places != nullptr) *places = std::move(order);
    return image;
  }

  /// If every schedule leaves the same elements, in one order or another, the GPU has to as well.
  bool sort_slots_of(std::size_t stride) {
    std::vector<std::size_t> slots;
    for (std::size_t start = 0; start + stride <= simulated().size(); start += stride) {
      const auto writers = std::span(buffer_->writer_of_byte).subspan(start, stride);
      const bool is_unwritten = std::ranges::all_of(writers, [](SiteId writer) { return writer == 0; });
      if (is_unwritten ||
          std::ranges::any_of(writers, [&](SiteId writer) { return order_dependent_.contains(writer); }))
        slots.push_back(start);
    }
    std::vector<std::size_t> places;
    const Bytes in_order = sorted(simulated(), slots, stride, &places);
    if (!std::ranges::all_of(versions_.by_schedule,
                             [&](const Bytes& image) { return sorted(image, slots, stride) == in_order; }))
      return false;

    if (!versions_.by_rounding.empty()) {
      for (std::size_t index = 0; index < slots.size(); ++index) place_in_simulator_[slots[index]] = places[index];
      for (Bytes& image : versions_.by_rounding) image = sorted(std::move(image), slots, stride);
      versions_.hardware = sorted(std::move(versions_.hardware), slots, stride);
      std::ranges::fill(versions_.by_schedule, in_order);
    } else {
      match_elements(slots, stride);
    }
    slot_stride_ = stride;
    return true;
  }

  /// Moves each of the GPU's elements to where the simulator has its equal, so that only those without one differ.
  void match_elements(const std::vector<std::size_t>& slots, std::size_t stride) {
    const Bytes hardware = versions_.hardware;
    const auto element = [&](const Bytes& image, std::size_t start) {
      return std::string_view(reinterpret_cast<const char*>(&image[start]), stride);
    };
    std::unordered_map<std::string_view, std::size_t> unmatched;
    for (const std::size_t slot : slots) ++unmatched[element(hardware, slot)];
    std::vector<std::size_t> missing;
    // Unwritten slots go first, so that what is left over is an element that the kernel stored.
    for (const bool written : {false, true}) {
      for (const std::size_t slot : slots) {
        if ((writer_at(slot) != 0) != written) continue;
        std::size_t& left = unmatched[element(simulated(), slot)];
        if (left == 0) missing.push_back(slot);
        left -= left > 0 ? 1 : 0;
        std::memcpy(&versions_.hardware[slot], &simulated()[slot], stride);
      }
    }
    for (const std::size_t slot : slots) {
      if (std::size_t& left = unmatched[element(hardware, slot)]; left > 0) {
        --left;
        std::memcpy(&versions_.hardware[missing.back()], &hardware[slot], stride);
        missing.pop_back();
      }
    }
  }

  void sort_slots() {
    std::size_t stride = 0;
    std::size_t word = 0;
    for (const auto& [site, writer] : buffer_->writers) {
      if (!order_dependent_.contains(site)) continue;
      stride = std::gcd(stride, writer.stride);
      word = std::gcd(word, cell_at(writer.first - buffer_->offset).size);
    }
    if (word != 0 && (stride <= word || !sort_slots_of(stride))) sort_slots_of(word);
  }

  [[nodiscard]] std::vector<std::uint64_t> values_seen(Extent cell) const {
    std::vector<std::uint64_t> values;
    for (const auto* images : {&versions_.by_schedule, &versions_.by_rounding}) {
      for (const Bytes& image : *images) values.push_back(bits_in(image, cell));
    }
    return values;
  }

  /// The type is not known. A small integer reads as a subnormal float, and so compares rightly as one.
  [[nodiscard]] bool is_within_rounding(Extent cell) const {
    const std::uint64_t hardware = bits_in(versions_.hardware, cell);
    const std::vector<std::uint64_t> seen = values_seen(cell);
    std::vector<long double> numbers(seen.size());
    const auto is_near_as = [&](auto number_of, long double slack) {
      std::ranges::transform(seen, numbers.begin(), number_of);
      return std::ranges::none_of(numbers, [](long double each) { return std::isnan(each); }) &&
             is_near(number_of(hardware), numbers, slack);
    };
    const auto as_integer = [&](std::uint64_t bits) { return static_cast<long double>(signed_value(bits, cell.size)); };
    const auto as_real = [&](std::uint64_t bits) -> long double {
      return real_value(bits, abi::number::floating, cell.size);
    };
    const auto is_next_to = [&](std::uint64_t bits) { return std::abs(as_integer(bits) - as_integer(hardware)) <= 1; };
    if (std::ranges::any_of(seen, is_next_to)) return true;
    return cell.size >= sizeof(float) && !std::isnan(as_real(seen.front())) ? is_near_as(as_real, 0)
                                                                            : is_near_as(as_integer, 0);
  }

  /// Empty if the GPU's value is within the bound.
  [[nodiscard]] std::string beyond_bound(Extent cell, const FloatSum& sum) const {
    std::vector<long double> sums;
    for (std::size_t execution = 0; execution < provenance_->executions(); ++execution) {
      if (const FloatSum* each = provenance_->sum(execution, buffer_->offset + cell.start)) sums.push_back(each->exact);
    }
    const long double bound = sum.bound(cell.size);
    const double hardware = real_value(bits_in(versions_.hardware, cell), sum.type, cell.size);
    const auto is_finite = [&](std::uint64_t bits) { return std::isfinite(real_value(bits, sum.type, cell.size)); };
    if (std::isfinite(hardware) ? is_near(hardware, sums, bound) : !std::ranges::all_of(values_seen(cell), is_finite))
      return {};
    if (bound == 0) return fmt::format("its {} additions are exact in any order", sum.additions);
    return fmt::format("its {} additions sum to {}, and no order of them errs by more than {:.3g}", sum.additions,
                       static_cast<double>(sum.exact), static_cast<double>(bound));
  }

  /// The two processors give a NaN different bits.
  [[nodiscard]] bool is_same_nan(Extent cell) const {
    const std::uint64_t own = bits_in(simulated(), cell);
    const std::uint64_t hardware = bits_in(versions_.hardware, cell);
    if (cell.size == sizeof(float)) return (own & 0x7fffffffU) == 0x7fc00000 && hardware == 0x7fffffff;
    return cell.size == sizeof(double) && (own | hardware) == 0xfff8'0000'0000'0000 &&
           (own ^ hardware) == std::uint64_t{1} << 63U;
  }

  void judge(Extent cell) {
    const auto moved = slot_stride_ == 0 ? place_in_simulator_.end()
                                         : place_in_simulator_.find(cell.start / slot_stride_ * slot_stride_);
    const std::size_t place =
        moved == place_in_simulator_.end() ? cell.start : moved->second + cell.start % slot_stride_;
    const SiteId writer = writer_at(place);
    const std::uint64_t hardware = bits_in(versions_.hardware, cell);
    const auto add = [&](std::uint64_t& count, std::optional<Difference>& first, std::string reason) {
      if (count++ > 0) return;
      const std::optional<abi::number> type = writer == 0 ? std::nullopt : buffer_->writers.at(writer).type;
      const auto spell = [&](std::uint64_t bits) {
        return type ? describe_value(bits, *type, cell.size) : describe_bits(bits, cell.size);
      };
      first = {place, cell.size, writer, spell(hardware), spell(bits_in(simulated(), cell)), std::move(reason)};
    };
    const auto wrong = [&](std::string reason) { add(result_.wrong, result_.first_wrong, std::move(reason)); };

    if (is_same_nan(cell)) {
      ++result_.rounded;
    } else if (const FloatSum* sum = slot_stride_ == 0 ? provenance_->sum(0, buffer_->offset + place) : nullptr;
               sum != nullptr &&
               (sum->is_contended || rounding_dependent_.contains(writer) || order_dependent_.contains(writer))) {
      std::string reason = beyond_bound(cell, *sum);
      reason.empty() ? static_cast<void>(++result_.rounded) : wrong(std::move(reason));
    } else if (rounding_dependent_.contains(writer)) {
      const Extent wide{cell.start / 8 * 8, 8};
      const bool may_be_wide =
          sites.access(writer).size() == Access::kAggregate && wide.start + 8 <= simulated().size();
      const bool is_legal = is_within_rounding(cell) || (may_be_wide && is_within_rounding(wide));
      is_legal ? static_cast<void>(++result_.rounded)
               : wrong("the rounding of maths functions and float atomics does not reach that far");
    } else if (writer == 0) {
      wrong("no thread writes it in the simulator");
    } else if (!order_dependent_.contains(writer)) {
      wrong(fmt::format("it is the same under all {} schedules tried", versions_.by_schedule.size()));
    } else if (slot_stride_ != 0) {
      wrong(
          "atomics hand out these slots, so order was ignored: the GPU lacks this element, and has the other in its "
          "place");
    } else if (const Provenance::Offers* offers = provenance_->offers(buffer_->offset + place);
               offers != nullptr && offers->is_whole) {
      if (!offers->values.contains(hardware)) wrong("no thread offers it the GPU's value");
    } else if (std::ranges::count(values_seen(cell), hardware) == 0) {
      add(result_.undecided, result_.first_undecided, {});
    }
  }

  Versions versions_;
  const Provenance* provenance_;
  const Provenance::Buffer* buffer_;
  std::set<SiteId> order_dependent_;
  std::set<SiteId> rounding_dependent_;
  std::size_t slot_stride_ = 0;
  std::unordered_map<std::size_t, std::size_t> place_in_simulator_;
  Judgement result_;
};

}  // namespace

Judgement judge_buffer(Versions versions, const Provenance& provenance, Offset buffer) {
  return Judge(std::move(versions), provenance, buffer).run();
}

}  // namespace warpcheck::sim
