#version 460
layout(location = 0, xfb_buffer = 0, xfb_offset = 0, xfb_stride = 32) out vec4 a;
layout(location = 1, xfb_buffer = 1, xfb_offset = 0) out B {vec2 x; float y; } b;
layout(binding = 0) uniform sampler2D t;
void main() {
  a = texture(t, vec2(0));
  b.x = a.xy;
  b.y = 1.;
}
