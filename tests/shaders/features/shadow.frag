#version 460
layout(binding = 0) uniform sampler2DShadow t;
layout(binding = 1) uniform samplerCubeShadow q;
layout(binding = 2) uniform sampler2DArrayShadow a;
layout(location = 0) in vec4 c;
layout(location = 0) out vec4 o;
void main() {
  o = vec4(texture(t, c.xyz), textureLod(t, c.xyz, 1.), textureProj(t, c), textureProjLod(t, c, 0.))
      + texture(q, c, 1.) + textureGrad(a, c, c.xy, c.zw) + textureGather(t, c.xy, .5) +
      textureOffset(t, c.xyz, ivec2(1, -1)) + textureGatherOffset(t, c.xy, .5, ivec2(c.zw));
}
