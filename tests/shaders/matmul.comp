#version 450
// Nested loops over tiles in shared memory.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(binding = 3) uniform Shape { uint n; };
shared float left[8][8], right[8][8];

void main() {
  uvec2 at = gl_GlobalInvocationID.xy, local = gl_LocalInvocationID.xy;
  float sum = 0.0;
  for (uint tile = 0; tile < n; tile += 8) {
    left[local.y][local.x] = a[at.y * n + tile + local.x];
    right[local.y][local.x] = b[(tile + local.y) * n + at.x];
    barrier();
    for (int k = 0; k < 8; k++) sum += left[local.y][k] * right[k][local.x];
    barrier();
  }
  c[at.y * n + at.x] = sum;
}
