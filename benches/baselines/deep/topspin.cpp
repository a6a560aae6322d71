// TopSpin from both ends. Reads n and the ring, and prints the fewest spins and the count.
#include "both_ends.h"

static uint64_t swapped(uint64_t ring, int a, int b) {
    const uint64_t differs = (ring >> 4 * a ^ ring >> 4 * b) & 15;
    return ring ^ differs << 4 * a ^ differs << 4 * b;
}

int main() {
    int n;
    if (scanf("%d", &n) != 1 || n < 5 || n > 16) return 2;
    uint64_t start = 0, goal = 0;
    int place[20];
    for (int i = 0; i < n; i++) {
        unsigned long long token;
        if (scanf("%llu", &token) != 1) return 2;
        start |= token << 4 * i;
        goal |= uint64_t(i) << 4 * i;
    }
    for (int i = 0; i < n + 3; i++) place[i] = i % n;
    both_ends(start, goal, ' ', [&](uint64_t ring, auto visit) {
        for (int at = 0; at < n; at++) visit(swapped(swapped(ring, at, place[at + 3]), place[at + 1], place[at + 2]));
    });
}
