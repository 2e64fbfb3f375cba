#version 460
#extension GL_EXT_buffer_reference2 : enable
#extension GL_EXT_buffer_reference_uvec2 : enable
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : enable
layout(buffer_reference, buffer_reference_align = 16) buffer V {vec4 v[]; };
layout(buffer_reference) buffer I {int i; };
layout(push_constant) uniform P {V a; uint64_t b; uvec2 c; I is[2]; } p;
I next(I x, restrict I y) {
  return x.i > y.i ? x + 1 : y;
}
void main() {
  V b = V(p.b);
  b.v[1] = p.a.v[0] + V(p.c).v[2];
  I k = next(p.is[0], p.is[1]);
  atomicAdd(k.i, int(uint64_t(k)));
}
