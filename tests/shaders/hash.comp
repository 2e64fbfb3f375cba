#version 450
// Bit operations on signed and unsigned integers together, and a table of constants.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Words { uint words[]; };
const uint PRIMES[4] = uint[](2654435761u, 2246822519u, 3266489917u, 668265263u);
uint seed = 17;

void main() {
  uint word = words[1], carry, high, low;
  for (int round = 0; round < 4; round++) {
    word = uaddCarry(word * PRIMES[round], seed, carry) + carry;
    word ^= bitfieldExtract(word, 3, 9) << round;
    seed += bitCount(word) + findMSB(word) + findLSB(int(word) >> 2);
    if (int(word) < 0) word = bitfieldReverse(word);
  }
  umulExtended(word, seed, high, low);
  words[0] = bitfieldInsert(high, low, 4, 12);
}
