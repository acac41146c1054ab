// Scoped C++, as libcu++, HIP and SYCL promise it.
#include "models/models.hpp"

namespace warpcheck::models {

const model kCxx{.name = "cxx", .rules = {.warp_is_a_scope = true}};

}  // namespace warpcheck::models
