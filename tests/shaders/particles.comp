#version 450
// Structs in buffers and by value, matrices, constant composites and out parameters.
layout(local_size_x = 16) in;
struct Particle { vec4 position; vec3 velocity; float mass; };
layout(std430, binding = 0) buffer State { Particle particles[]; };
layout(std140, binding = 1) uniform World { mat4 frame; vec3 wind[2]; };
const Particle RESTING = Particle(vec4(0, 0, 0, 1), vec3(0), 1.0);
const mat2 QUARTER_TURN = mat2(0, 1, -1, 0);

void advance(inout Particle p, float dt, out float speed) {
  p.velocity += wind[1] * dt / p.mass;
  p.velocity.xz = QUARTER_TURN * p.velocity.xz;
  p.position = transpose(frame) * (p.position + vec4(p.velocity * dt, 0));
  speed = length(p.velocity);
}

void main() {
  Particle p = particles[gl_GlobalInvocationID.x];
  float speed;
  advance(p, 0.01, speed);
  if (speed > 100.0 || any(isnan(p.position))) p = RESTING;
  particles[gl_GlobalInvocationID.x] = p;
}
