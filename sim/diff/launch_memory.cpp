#include "sim/diff/launch_memory.hpp"

#include <cstring>

#include "sim/checks/planes.hpp"
#include "sim/platform/virtual_memory.hpp"

namespace warpcheck::sim {

Bytes contents_of(const Allocation& allocation) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(address_of(allocation.offset));
  return {first, first + allocation.size};
}

SavedMemory::SavedMemory() {
  for (const Allocation* each : allocations().live()) by_offset_[each->offset] = contents_of(*each);
}

void SavedMemory::restore() const {
  for (const auto& [offset, bytes] : by_offset_)
    std::ranges::copy(bytes, reinterpret_cast<std::uint8_t*>(address_of(offset)));
}

const Bytes* SavedMemory::find(const Allocation& allocation) const {
  const auto found = by_offset_.find(allocation.offset);
  return found == by_offset_.end() ? nullptr : &found->second;
}

BufferPairs::BufferPairs(const record::Launch& launch) {
  std::vector<const Allocation*> unpaired = allocations().live();
  for (const record::Buffer& buffer : launch.buffers) {
    const std::string qualified = "::" + demangled(buffer.name.c_str());
    const auto is_twin = [&](const Allocation* each, const record::Buffer& other) {
      return each->size == other.size && each->number == other.number;
    };
    auto own = std::ranges::find_if(unpaired, [&](const Allocation* each) {
      return is_twin(each, buffer) &&
             (buffer.number != 0 || (each->name != nullptr && qualified.ends_with(std::string("::") + each->name)));
    });
    // Two compilers may make the allocations among one call's arguments in different orders.
    if (own == unpaired.end() && buffer.number != 0) {
      own = std::ranges::find_if(unpaired, [&](const Allocation* each) {
        return each->number != 0 && each->size == buffer.size &&
               std::ranges::none_of(launch.buffers, [&](const record::Buffer& other) { return is_twin(each, other); });
      });
    }
    pairs_.push_back({&buffer, own == unpaired.end() ? nullptr : *own});
    fit_ = fit_ && (own != unpaired.end() || buffer.number == 0);
    if (own == unpaired.end()) continue;
    by_hardware_address_[buffer.address] = *own;
    unpaired.erase(own);
  }
  fit_ = fit_ && std::ranges::all_of(unpaired, [](const Allocation* each) { return each->number == 0; });
}

/// To code, to the host's memory, or to memory that the record does not have.
bool BufferPairs::points_elsewhere(std::uint64_t word) const {
  if (word < kArenaBase || word >> 48U != 0) return false;
  if (word >= kShadowEnd) return is_mapped(word);
  const Allocation* target = word - kArenaBase < kArenaSize ? allocations().nearest(word - kArenaBase) : nullptr;
  return target != nullptr && target->holds(word - kArenaBase, 0) && !has(*target);
}

Bytes BufferPairs::translated(Bytes hardware, const Allocation& own) const {
  hardware.resize(own.size);
  for (std::size_t start = 0; start + sizeof(void*) <= own.size; start += sizeof(void*)) {
    std::uint64_t word = 0;
    std::memcpy(&word, &hardware[start], sizeof word);
    const std::uint64_t simulated = *reinterpret_cast<const std::uint64_t*>(address_of(own.offset + start));
    if (word == simulated || word == 0) continue;
    const auto above = by_hardware_address_.upper_bound(word);
    if (above != by_hardware_address_.begin() && word - std::prev(above)->first <= std::prev(above)->second->size) {
      word += kArenaBase + std::prev(above)->second->offset - std::prev(above)->first;
    } else if (points_elsewhere(simulated)) {
      word = simulated;
    }
    std::memcpy(&hardware[start], &word, sizeof word);
  }
  return hardware;
}

}  // namespace warpcheck::sim
