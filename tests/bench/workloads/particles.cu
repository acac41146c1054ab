// Doubles and structs: each particle is copied in, moved and copied out, over four launches.
#include "workload.cuh"

struct Particle {
  double x, y, vx, vy;
};

__global__ void advance(Particle* particles, double step) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Particle moved = particles[i];
  moved.x += step * moved.vx;
  moved.y += step * moved.vy;
  particles[i] = moved;
}

int main(int argc, char** argv) {
  const int n = size_argument(argc, argv, 1 << 19) / 256 * 256, steps = 4;
  auto speeds = random_below(n, 100);
  std::vector<Particle> start(n);
  for (int i = 0; i < n; ++i) start[i] = {0, 1, double(speeds[i]), -2};
  Particle* particles = upload(start);
  double ms = milliseconds([&] {
    for (int i = 0; i < steps; ++i) advance<<<n / 256, 256>>>(particles, 0.25);
  });
  auto end = download(particles, n);
  bool right = true;
  for (int i = 0; i < n; ++i) right = right && end[i].x == speeds[i] && end[i].y == -1;
  return finish("particles", right, ms);
}
