#version 460
layout(binding = 0) uniform sampler2D t;
layout(binding = 1) uniform isampler2DArray i;
layout(location = 0) in vec4 c;
layout(location = 0) out vec4 o;
const ivec2 offs[4] = ivec2[](ivec2(0), ivec2(1, 0), ivec2(0, 1), ivec2(1));
void main() {
  o = textureGather(t, c.xy, 2) + textureGatherOffsets(t, c.xy, offs) + textureGatherOffset(t, c.xy,
      ivec2(c.zw)) + vec4(textureGather(i, c.xyz)) + textureProj(t, c.xyz) +
      textureProjGradOffset(t, c, c.xy, c.zw, ivec2(1)) + texelFetchOffset(t, ivec2(c.xy), 0,
      ivec2(2)) + textureLodOffset(t, c.xy, 1., ivec2(1));
}
