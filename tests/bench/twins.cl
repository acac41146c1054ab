// OpenCL 1.2 twins of the workloads of the same names.

kernel void matmul(global const float* a, global const float* b, global float* c, int n) {
  local float tile_a[16][16], tile_b[16][16];
  int x = get_local_id(0), y = get_local_id(1), row = get_global_id(1), column = get_global_id(0);
  float sum = 0;
  for (int base = 0; base < n; base += 16) {
    tile_a[y][x] = a[row * n + base + x];
    tile_b[y][x] = b[(base + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; ++k) sum += tile_a[y][k] * tile_b[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}

kernel void stencil(global const uint* in, global uint* out, int n) {
  int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
  bool is_edge = x == 0 || y == 0 || x == n - 1 || y == n - 1;
  out[i] = is_edge ? in[i] : (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]) / 5;
}

kernel void histogram(global const uint* values, int n, global uint* bins) {
  local uint counts[256];
  counts[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_add(&counts[values[i]], 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&bins[get_local_id(0)], counts[get_local_id(0)]);
}

kernel void compact(global const char* keep, int n, global uint* count, global int* queue) {
  int i = get_global_id(0);
  if (i < n && keep[i]) queue[atomic_add(count, 1)] = i;
}

kernel void gather(global const uint* columns, global const uint* x, global uint* y) {
  int row = get_global_id(0);
  uint sum = 0;
  for (int k = 0; k < 8; ++k) sum += x[columns[row * 8 + k]];
  y[row] = sum;
}

kernel void blur(global const uchar* in, global uchar* out, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) {
    out[y * n + x] = in[y * n + x];
    return;
  }
  uint sum = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx) sum += in[(y + dy) * n + x + dx];
  out[y * n + x] = sum / 9;
}

typedef struct {
  double x, y, vx, vy;
} Particle;

kernel void particles(global Particle* all, double step) {
  Particle moved = all[get_global_id(0)];
  moved.x += step * moved.vx;
  moved.y += step * moved.vy;
  all[get_global_id(0)] = moved;
}

kernel void tiny_launches(global uint* cells) { cells[get_local_id(0)] += 1; }
