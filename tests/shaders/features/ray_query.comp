#version 460
#extension GL_EXT_ray_query : enable
layout(binding = 0) uniform accelerationStructureEXT as;
layout(binding = 1) buffer B {float t; mat4x3 m; };
void go(rayQueryEXT q) {
  while (rayQueryProceedEXT(q)) rayQueryConfirmIntersectionEXT(q);
}
void main() {
  rayQueryEXT q;
  rayQueryInitializeEXT(q, as, gl_RayFlagsOpaqueEXT, 255, vec3(0), 0., vec3(1), 9.);
  go(q);
  if (rayQueryGetIntersectionTypeEXT(q, true) != 0) {
    t = rayQueryGetIntersectionTEXT(q, true);
    m = rayQueryGetIntersectionObjectToWorldEXT(q, true);
  }
}
