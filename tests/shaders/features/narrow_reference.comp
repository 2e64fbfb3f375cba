#version 460
#extension GL_EXT_shader_16bit_storage : enable
#extension GL_EXT_shader_8bit_storage : enable
#extension GL_EXT_buffer_reference : enable
layout(buffer_reference) buffer R {uint8_t b; float16_t h[];};
layout(push_constant) uniform P {R r;};
void main() {
  r.h[0] = float16_t(float(uint(r.b)));
}
