#version 450
// An endless loop that is left by break, continue and return, from inside nested branches.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Numbers { uint numbers[]; };

uint steps(uint n) {
  uint count = 0;
  while (true) {
    if (n <= 1) break;
    count++;
    if (n % 2 == 0) {
      n /= 2;
      if (n > 4) continue;
      if (n == 3) { count += 7; break; }
    } else {
      if (count > 500) return 0;
      n = 3 * n + 1;
    }
  }
  return count;
}

void main() { numbers[gl_GlobalInvocationID.x] = steps(numbers[gl_GlobalInvocationID.x]); }
