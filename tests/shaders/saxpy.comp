#version 450
// Buffers, push constants, a runtime length and an early return.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Scale { float a; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= y.length()) return;
  y[i] = fma(a, x[i], y[i]);
}
