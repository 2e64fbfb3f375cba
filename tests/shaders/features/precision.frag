#version 320 es
precision mediump float;
precision lowp sampler2D;
layout(binding = 0) uniform sampler2D t;
layout(binding = 1) uniform U {mediump mat3 m; lowp int k; mediump uint u; };
layout(location = 0) in vec3 c;
layout(location = 0) out lowp vec4 o;
mediump float f(const in mediump float a, inout lowp float b, highp float h) {
  b += a;
  return a > 0. && h > b ? b : h;
}
void main() {
  float x = 1.;
  for (mediump int i = 0; i < k; i++) x *= f(c.x, x, c.y) + float(u>>i);
  o = texture(t, (m*c).xy)*x;
  if (x > 3. && f(x, x, x) > 0.) discard;
}
