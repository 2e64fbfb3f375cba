#version 460
layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(constant_id = 2) const int N = 4;
layout(constant_id = 3) const bool on = true;
layout(constant_id = 4) const float g = 1.5;
layout(constant_id = 5) const uint U = 3;
const int M = N*2 + int(U);
const int Q = M + 1;
const ivec2 pr = ivec2(N, M);
const uint S = on ? U : gl_WorkGroupSize.x;
const bool big = N > 2 && on;
const double dg = g;
shared float a[N];
shared float b[M][2];
shared vec2 c[8 + gl_WorkGroupSize.x*gl_WorkGroupSize.y];
struct T {float x[N]; };
layout(binding = 0) buffer B {float f[N]; float r[]; };
float sum(float z[N]) {
  float s = 0;
  for (int i = 0; i < z.length(); i++) s += z[i];
  return s;
}
void main() {
  T t;
  float l[Q];
  t.x[0] = a[1];
  l[0] = b[0][0];
  c[S] = vec2(pr.yx);
  r[0] = sum(t.x) + l[0]*g + f[1] + r.length() + float(dg);
  if (big) a[0] = 1.;
}
