#version 450
// Short-circuit conditions, which need phis, in loop conditions and in a loop's increment.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Table { int items[]; };

bool is_odd(int n) { return (n & 1) != 0; }

int sign_of(int n) {
  if (n < 0) return -1;
  else return n > 0 ? 1 : 0;
}

void main() {
  int i = 1, found = 0;
  while (i < 10 && (is_odd(items[i]) || items[i] < 20)) i++;
  for (int j = 1; j < 10; j += is_odd(j) && items[j] > 4 ? 2 : 1) found += sign_of(items[j] - 9);
  do { found += i--; } while (i > 0 && is_odd(items[i]));
  for (;;) { found *= 2; break; }
  items[0] = found;
}
