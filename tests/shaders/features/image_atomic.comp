#version 460
layout(binding = 0, r32ui) uniform uimage2D u;
layout(binding = 1, r32i) uniform iimage3D s;
layout(binding = 2, r32f) uniform image1D f;
layout(binding = 3, r32i) uniform iimageBuffer b;
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID);
  uint x = imageAtomicAdd(u, p, 1u);
  imageAtomicMin(s, ivec3(p, x), -1);
  imageAtomicCompSwap(u, p, x, 2u);
  imageAtomicExchange(f, 1, 2.);
  imageAtomicOr(b, 0, imageSize(b));
  memoryBarrierImage();
}
