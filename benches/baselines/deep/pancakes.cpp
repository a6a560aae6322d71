// Pancake sorting from both ends. Reads n and the stack, and prints the fewest flips and the count.
#include "both_ends.h"

int main() {
    int n;
    if (scanf("%d", &n) != 1 || n < 1 || n > 15) return 2;
    // A hexadecimal digit for each pancake, the top one lowest.
    uint64_t start = 0, goal = 0;
    for (int i = 0; i < n; i++) {
        unsigned long long size;
        if (scanf("%llu", &size) != 1) return 2;
        start |= (size - 1) << 4 * i;
        goal |= uint64_t(i) << 4 * i;
    }
    both_ends(start, goal, '\n', [n](uint64_t stack, auto visit) {
        uint64_t flipped = stack & 15;
        for (int k = 2; k <= n; k++) {
            flipped = flipped << 4 | (stack >> (4 * k - 4) & 15);
            visit(stack >> 4 * k << 4 * k | flipped);
        }
    });
}
