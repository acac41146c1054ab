// What advice calls things in each language.
#pragma once

#include <string>
#include <string_view>
#include <warpcheck/detail/abi.hpp>

namespace warpcheck::sim {

/// A fence that releases and acquires between threads this far apart.
std::string spell_fence(abi::dialect spoken, scope distance);
std::string_view spell_barrier(abi::dialect spoken, scope distance);
std::string_view spell_atomic_add(abi::dialect spoken);

}  // namespace warpcheck::sim
