// A kernel that is built without checks makes most of its atomics by itself. Valid C++14.
#pragma once

#include <warpcheck/detail/atomic_result.hpp>

namespace warpcheck {
namespace abi {

/// All zero for the host, for a checked kernel, and under a chooser.
struct direct_atomics {
  static constexpr std::uintptr_t shared_size = std::uintptr_t{1} << 21U;

  std::uintptr_t shared;  ///< where the block's shared memory starts
  std::uintptr_t global;
  std::uintptr_t global_size;
  /// The last word of global memory that it updated. The simulator merges the updates of a word that all threads use.
  const volatile void* last;
  /// How many more changes it may make before the scheduler has a turn.
  std::int32_t allowance;
  bool has_company;  ///< of other workers
};

/// `atomic`, for one that `make_directly` has refused.
WARPCHECK_API std::uint64_t refused_atomic(const volatile void* address, atomic_form form, std::uint64_t operand,
                                           std::uint64_t expected) noexcept;

}  // namespace abi
}  // namespace warpcheck

extern "C" {
extern WARPCHECK_API WARPCHECK_TLS warpcheck::abi::direct_atomics warpcheck_direct;
}

namespace warpcheck {
namespace abi {

/// False for an atomic that is the simulator's to make. One that changes nothing may be part of a wait, and so is.
template <class Word>
WARPCHECK_INLINE bool make_directly(const volatile void* address, atomic_form form, std::uint64_t operand,
                                    std::uint64_t expected, Word& found) {
  constexpr std::uintptr_t kPage = 4096;
  direct_atomics& direct = warpcheck_direct;
  auto* const word = static_cast<Word*>(const_cast<void*>(address));
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  const bool in_shared = ((number - direct.shared) & ~(direct_atomics::shared_size - sizeof(Word))) == 0;
  if (operation_of(form) == operation::load) return false;
  if (!in_shared) {
    if (number - direct.global >= direct.global_size || number % sizeof(Word) != 0) return false;
    if (operation_of(form) > operation::compare_exchange) {
      if (address == direct.last && direct.has_company) return false;
      direct.last = address;
      // A locked instruction waits out a miss with nothing else to do, and later blocks mostly go on to the next page.
      __builtin_prefetch(reinterpret_cast<const char*>(word) + kPage);
    }
  }

  const bool is_alone = in_shared || (!direct.has_company && scope_of(form) != scope::system);
  found = is_alone ? *word : __atomic_load_n(word, __ATOMIC_RELAXED);
  for (;;) {
    const auto wanted = static_cast<Word>(value_written(form, found, operand, in_shared));
    if (wanted == found || !writes_over(form, found, expected) || --direct.allowance < 0) return false;
    if (is_alone) *word = wanted;
    if (is_alone || __atomic_compare_exchange_n(word, &found, wanted, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
      return true;
  }
}

template <class Word>
WARPCHECK_INLINE std::uint64_t unchecked_atomic(const volatile void* address, atomic_form form, std::uint64_t operand,
                                                std::uint64_t expected) {
  Word found = 0;
  if (__builtin_expect(static_cast<long>(make_directly(address, form, operand, expected, found)), 1) != 0) return found;
  return refused_atomic(address, form, operand, expected);
}

}  // namespace abi
}  // namespace warpcheck
