#version 460
#extension GL_KHR_shader_subgroup_ballot : enable
#extension GL_KHR_shader_subgroup_vote : enable
layout(local_size_x = 64) in;
layout(binding = 0) buffer B {vec4 v; uint u; int i; };
void main() {
  uvec4 b = subgroupBallot(u > gl_SubgroupInvocationID);
  v = subgroupBroadcastFirst(v) + subgroupBroadcast(v, 3);
  u = subgroupBallotBitCount(b) + subgroupBallotExclusiveBitCount(b&gl_SubgroupLtMask) +
      subgroupBallotFindLSB(b) + subgroupBallotFindMSB(b) + uint(subgroupInverseBallot(b)) +
      uint(subgroupBallotBitExtract(b, 2)) + gl_NumSubgroups + gl_SubgroupID + gl_SubgroupSize;
  if (subgroupElect() && subgroupAllEqual(v) || subgroupAny(i > 0)) subgroupBarrier();
}
