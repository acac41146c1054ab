#pragma once

#include <warpcheck/model.hpp>

#include <array>

namespace warpcheck::models {

extern const model kPtx;
extern const model kCxx;
extern const model kTso;
extern const model kSc;

inline constexpr std::array kBuiltIn{&kPtx, &kCxx, &kTso, &kSc};

}  // namespace warpcheck::models
