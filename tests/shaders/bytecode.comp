#version 450
// A switch in a loop, with fall-through, shared cases, and every way of leaving it.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Program { int code[]; };

void main() {
  int total = 1;
  for (int pc = 1; pc < 12; pc++) {
    switch (code[pc] % 7) {
      case 0: total += 3;
      case 1: total *= 2; break;
      case 2:
      case 3:
        if (total > 40) {
          if (total > 90) break;
          total -= 11;
          continue;
        }
        total += pc;
        break;
      case 4: continue;
      case -1: code[0] = -total; return;
      default: total ^= 5;
    }
    total++;
  }
  code[0] = total;
}
