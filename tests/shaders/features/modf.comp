#version 460
layout(binding = 0) buffer B {vec4 v; ivec4 e; float f; double d; uint a, b, c; int x, y; };
void main() {
  vec4 w;
  v = modf(v, w) + w;
  ivec4 k;
  v += frexp(v, k);
  e = k;
  f = ldexp(f, e.x);
  int q;
  d = frexp(d, q);
  f = modf(f, f);
  a = uaddCarry(a, b, c);
  a = usubBorrow(a, b, c);
  umulExtended(a, b, b, c);
  imulExtended(x, y, x, y);
}
