// Total store order, as on x86.
#include "models/models.hpp"

namespace warpcheck::models {

const model kTso{.name = "tso",
                 .rules = {.scopes_apply = false, .every_atomic_synchronizes = true, .volatile_is_relaxed = true}};

}  // namespace warpcheck::models
