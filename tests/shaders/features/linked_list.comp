#version 460
#extension GL_EXT_buffer_reference : enable
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Tree;
struct Link {Node to; float w; };
layout(buffer_reference, std430) buffer Node {Node next; Tree owner; Link links[2]; int x; };
layout(buffer_reference, std430) buffer Tree {Node first; Tree left; int n; };
layout(binding = 0) buffer R {Node head; Tree t; int sum; };
void main() {
  Node n = head;
  for (int i = 0; i < t.left.n; i++) {
    sum += n.x + n.owner.first.links[1].to.x;
    Link l = n.links[0];
    n = l.w > 0. ? n.next : l.to;
  }
  t.first = n;
}
