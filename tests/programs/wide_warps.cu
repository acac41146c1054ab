// CUDA's masks, on a device of 64 lanes.
// flags: --device gfx90a
// expect: incomplete; says build the source as HIP
__global__ void meet() { __syncwarp(); }

int main() { meet<<<1, 64>>>(); }
