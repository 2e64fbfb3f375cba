#version 460
#extension GL_EXT_debug_printf : enable
layout(location = 0) in vec4 c;
void main() {
  debugPrintfEXT("hello");
  if (c.x>0.) debugPrintfEXT("\"%v4f\"\n\t%d",c,3);
  debugPrintfEXT("hello");
}
