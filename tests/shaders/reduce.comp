#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_control_flow_attributes : require
// Subgroup operations, doubles, and hints on control flow.
layout(local_size_x = 128) in;
layout(binding = 0) buffer Sums { uint positives; double total; float values[]; };
shared float partial[128];

void main() {
  float value = values[gl_GlobalInvocationID.x], sum = subgroupAdd(value);
  uint count = subgroupBallotBitCount(subgroupBallot(value > 0.0));
  [[dont_flatten]] if (subgroupElect()) {
    partial[gl_SubgroupID] = sum;
    atomicAdd(positives, count);
  }
  barrier();
  [[unroll]] for (uint stride = 2; stride > 0; stride >>= 1) {
    if (gl_LocalInvocationIndex < stride) partial[gl_LocalInvocationIndex] += partial[gl_LocalInvocationIndex + stride];
    barrier();
  }
  if (gl_LocalInvocationIndex == 0) total += double(partial[0]);
}
