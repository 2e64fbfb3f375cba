#version 460
#extension GL_EXT_control_flow_attributes : enable
layout(location = 0) flat in int k;
layout(location = 0) out vec4 o;
bool t(int i) {
  o.w++;
  return i < k;
}
void main() {
  [[unroll]] for (int i = 0; i < 4; i++) o[i] = i;
  [[dependency_length(4)]] for (int i = 0; i < k; i++) o.x += i;
  [[flatten]] if (k > 1) o.y = 1.;
  for (int i = 0; t(i) && t(i + 1); i += t(i) ? 1 : int(t(2) || t(3))) o.z++;
  while (true) {
    if (t(1)) discard;
    if (t(3)) return;
  }
}
