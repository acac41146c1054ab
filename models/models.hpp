#pragma once

#include <warpcheck/model.hpp>

#include <array>

namespace warpcheck::models {

extern const model kPtx;
extern const model kCxx;
extern const model kTso;
extern const model kSc;

/// What keeps accesses from racing where every atomic synchronizes.
relation ordered_by_any_atomic(const execution& x);

inline constexpr std::array kBuiltIn{&kPtx, &kCxx, &kTso, &kSc};

}  // namespace warpcheck::models
