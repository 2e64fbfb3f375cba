#version 460
#extension GL_EXT_nonuniform_qualifier : enable
layout(binding = 0) uniform sampler2D t[];
layout(binding = 1) buffer B {vec4 v; } b[];
layout(binding = 2) uniform U {vec4 v; } u[];
layout(binding = 3, rgba8) uniform image2D im[];
layout(binding = 4) uniform texture2D tx[];
layout(binding = 5) uniform sampler s;
layout(binding = 6) uniform samplerBuffer tb[];
layout(binding = 7, r32f) uniform imageBuffer ib[];
layout(binding = 8, input_attachment_index = 0) uniform subpassInput sp[];
layout(location = 0) flat in int i;
layout(location = 0) out vec4 o;
vec4 f(nonuniformEXT int k) {
  return b[k].v;
}
void main() {
  nonuniformEXT uint j = uint(i) + 1;
  o = texture(t[nonuniformEXT(i)], vec2(0)) + b[nonuniformEXT(i + j)].v + u[j].v +
      imageLoad(im[nonuniformEXT(i)], ivec2(0)) + texture(nonuniformEXT(sampler2D(tx[i], s)),
      vec2(1)) + f(i) + texelFetch(tb[j], 0) + imageLoad(ib[j], 0) + subpassLoad(sp[j]) +
      u[nonuniformEXT(2)].v;
}
