// The towers of Hanoi on 4 pegs, from both ends. Reads `4 disks`, and prints the fewest moves and the count.
#include "both_ends.h"

int main() {
    int pegs, disks;
    if (scanf("%d %d", &pegs, &disks) != 2 || pegs != 4 || disks < 1 || disks > 30) return 2;
    // A position holds each disk's peg in two bits, the smallest disk lowest.
    const uint64_t positions = uint64_t(1) << 2 * disks, low_bits = (positions - 1) / 3;
    both_ends(0, positions - 1, '\n', [=](uint64_t from, auto visit) {
        // The bit offset of each peg's top disk; an empty peg sorts last.
        int top[4];
        for (int peg = 0; peg < 4; peg++) {
            const uint64_t differs = from ^ low_bits * peg;
            top[peg] = __builtin_ctzll((~(differs | differs >> 1) & low_bits) | positions);
        }
        for (int a = 0; a < 4; a++) {
            for (int b = a + 1; b < 4; b++) {
                const int disk = top[a] < top[b] ? top[a] : top[b];
                if (disk != 2 * disks) visit(from ^ uint64_t(a ^ b) << disk);
            }
        }
    });
}
