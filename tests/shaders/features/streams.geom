#version 460
layout(triangles, invocations = 2) in;
layout(points, max_vertices = 3) out;
layout(location = 0) in vec3 n[];
layout(location = 0, stream = 1) out vec3 o;
void main() {
  for (int i = 0; i < gl_in.length(); i++) {
    gl_Position = gl_in[i].gl_Position;
    gl_PointSize = gl_in[i].gl_PointSize;
    o = n[i];
    gl_Layer = gl_InvocationID;
    gl_ViewportIndex = gl_PrimitiveIDIn;
    EmitStreamVertex(1);
  }
  EndStreamPrimitive(1);
}
