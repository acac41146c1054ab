// NVIDIA's model, from the PTX ISA, chapter 8.
#include "models/models.hpp"

namespace warpcheck::models {

const model kPtx{
    .name = "ptx",
    .rules = {.volatile_is_relaxed = true, .observation_orders = true, .release_covers_later_stores = true}};

}  // namespace warpcheck::models
