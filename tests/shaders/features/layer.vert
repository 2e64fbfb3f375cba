#version 460
#extension GL_ARB_shader_viewport_layer_array : enable
#extension GL_EXT_device_group : enable
#extension GL_EXT_multiview : enable
void main() {
  gl_Layer = gl_ViewIndex;
  gl_ViewportIndex = gl_DeviceIndex;
}
