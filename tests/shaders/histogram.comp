#version 450
// Atomics on shared memory and on a buffer, and a spin on a compare-and-swap.
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uint bins[32]; int peak; uint product; int samples[]; };
shared uint partial[32];

void main() {
  uint lane = gl_LocalInvocationIndex;
  partial[lane] = 0;
  barrier();
  int value = samples[gl_GlobalInvocationID.x];
  atomicAdd(partial[value & 31], 1);
  atomicMax(peak, value);
  memoryBarrierShared();
  barrier();
  atomicAdd(bins[lane], partial[lane]);
  uint seen;
  do {
    seen = product;
  } while (atomicCompSwap(product, seen, seen * 3) != seen);
}
