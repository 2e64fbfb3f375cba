#version 460
layout(location = 0) in vec4 c;
layout(location = 0) out vec4 o;
void f(float x) {
  if (x < 0.1) discard;
}
void g() {
  discard;
}
void main() {
  f(c.x);
  for (int i = 0; i < 4; i++) {
    if (c[i] > 2.) discard;
    if (c[i] > 1.) continue;
    o += c;
  }
  if (c.w > 9.) g();
}
