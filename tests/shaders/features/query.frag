#version 460
layout(binding = 0) uniform sampler2D t;
layout(binding = 1) uniform sampler2DMSArray m;
layout(binding = 2) uniform samplerCubeArray ca;
layout(binding = 3) uniform sampler1D s1;
layout(binding = 4) uniform samplerBuffer sb;
layout(binding = 5) uniform usampler3D u3;
layout(location = 0) in vec4 c;
layout(location = 0) out vec4 o;
void main() {
  o = vec4(textureSize(t, 0), textureQueryLod(t, c.xy)) + textureQueryLevels(t) + textureSamples(m)
      + vec4(textureSize(m), textureSize(sb)) + texture(ca, c) + texture(s1, c.x) + texelFetch(sb,
      1) + texelFetch(m, ivec3(c), 2) + vec4(texelFetch(u3, ivec3(c), 1));
}
