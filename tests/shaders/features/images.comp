#version 460
#extension GL_EXT_shader_image_load_formatted : enable
layout(binding = 0) writeonly uniform image2D w;
layout(binding = 1) uniform image2DArray r;
layout(binding = 2, rgba16f) uniform image2DMS m;
layout(binding = 3, rg8) uniform image2DMSArray ma;
layout(binding = 4, rgba32f) uniform imageCubeArray c;
layout(binding = 5, rgba8i) uniform iimage2D i;
void main() {
  imageStore(w, imageSize(w), imageLoad(r, ivec3(1)) + imageLoad(m, ivec2(0), imageSamples(m)) +
      imageLoad(ma, ivec3(0), 1) + imageLoad(c, ivec3(0)));
  imageStore(i, ivec2(0), imageLoad(i, ivec2(1)));
}
