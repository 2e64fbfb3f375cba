#version 460
#extension GL_EXT_shader_8bit_storage : enable
#extension GL_EXT_shader_16bit_storage : enable
layout(binding = 0) buffer B {uint8_t b[4]; i8vec4 v; float16_t h[2]; int16_t s; f16vec2 w; };
layout(binding = 1) uniform U {int8_t u; };
layout(push_constant) uniform P {uint8_t p; };
void main() {
  b[0] = uint8_t(uint(b[1]) + int(u) + uint(p));
  v = i8vec4(ivec4(v)*2);
  h[0] = h[1];
  w = f16vec2(vec2(w) + int(s));
  s = int16_t(3);
}
