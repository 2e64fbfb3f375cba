#version 460
layout(location = 0) in vec4 c;
layout(location = 1) centroid in vec2 d;
layout(location = 2) sample in float e;
layout(location = 3) noperspective in float n;
layout(location = 0) out vec4 o;
void main() {
  o = dFdx(c) + dFdy(c) + fwidth(c) + dFdxFine(c) + dFdyCoarse(c) + fwidthFine(e) +
      interpolateAtCentroid(c) + interpolateAtSample(c, 1) + interpolateAtOffset(c, d) +
      interpolateAtCentroid(c.y) + n;
}
