#version 460
#extension GL_EXT_scalar_block_layout : enable
#extension GL_EXT_null_initializer : enable
struct A {vec3 p; float w[2]; mat2 m; bool b; };
layout(binding = 0) buffer B {A a[]; };
layout(binding = 1, std140) uniform U {A u; };
const A k = A(vec3(1), float[](1., 2.), mat2(1), true);
A g = k;
const mat2 ms[2] = mat2[](mat2(1), mat2(2));
shared A z = {};
shared uint big[100] = {};
A f(A x, out A y) {
  y = x;
  x.w[1]++;
  return x;
}
void main() {
  A t;
  a[0] = f(u, t);
  a[1] = t == g ? k : z;
  a[2].m = ms[a.length()];
  a[3].p.x = big[3];
}
