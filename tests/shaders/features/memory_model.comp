#version 460
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : enable
layout(binding = 0) workgroupcoherent buffer B {uint a; devicecoherent uint b; nonprivate uint c;
    volatile uint d; };
layout(binding = 1, r32ui) queuefamilycoherent uniform uimage2D i;
shared uint s;
void main() {
  a = b + c + d;
  s = atomicLoad(a, gl_ScopeDevice, gl_StorageSemanticsBuffer,
      gl_SemanticsAcquire|gl_SemanticsMakeVisible);
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsShared,
      gl_SemanticsAcquireRelease);
  imageStore(i, ivec2(0), imageLoad(i, ivec2(s)));
  atomicStore(b, 1u, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
}
