// Sequential consistency: one order of all accesses.
#include "models/models.hpp"

namespace warpcheck::models {

const model kSc{.name = "sc",
                .rules = {.scopes_apply = false, .every_atomic_synchronizes = true, .volatile_is_relaxed = true}};

}  // namespace warpcheck::models
