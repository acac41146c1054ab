// A wavefront's tile, on a device of 32 lanes.
// expect: incomplete; says a tile wider
#include <hip/hip_cooperative_groups.h>

namespace cg = cooperative_groups;

__global__ void meet() { cg::tiled_partition<64>(cg::this_thread_block()).sync(); }  // <- here

int main() { meet<<<1, 64>>>(); }
