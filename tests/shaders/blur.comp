#version 450
// Specialization constants, one of them the size of the workgroup, and extended instructions.
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int RADIUS = 2;
layout(constant_id = 2) const bool IS_SOFT = true;
layout(constant_id = 3) const float SIGMA = 1.5;
const int TAPS = 2 * RADIUS + 1;
layout(binding = 0) readonly buffer Source { vec4 source[]; };
layout(binding = 1) writeonly buffer Target { uint target[]; };

void main() {
  int centre = int(gl_WorkGroupID.x * gl_WorkGroupSize.x + gl_LocalInvocationID.x);
  vec4 sum = vec4(0);
  for (uint tap = 0; tap < uint(TAPS); tap++) {
    float away = float(int(tap) - RADIUS);
    precise float weight = IS_SOFT ? exp(-away * away / (2.0 * SIGMA * SIGMA)) : step(abs(away), 1.0);
    sum += weight * source[clamp(centre + int(away), 0, 1023)];
  }
  target[centre] = packUnorm4x8(mix(sum, sqrt(sum), smoothstep(0.0, 1.0, sum.a)));
}
