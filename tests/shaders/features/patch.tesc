#version 460
layout(vertices = 3) out;
layout(location = 0) patch out vec4 p;
void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  gl_out[gl_InvocationID].gl_PointSize = 1.;
  barrier();
  gl_TessLevelOuter[0] = gl_PatchVerticesIn;
  gl_TessLevelInner[1] = 2.;
  p = vec4(gl_PrimitiveID);
}
