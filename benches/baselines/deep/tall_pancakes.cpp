// Pancake sorting by IDA*, with the gap estimate kept up move by move.
// Reads n and the stack, and prints the fewest flips and the first such play.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

static int n, play[128];
// The plate is one more pancake.
static signed char stack[64];

// `left` flips may still be made, and `last` is not to be undone.
static bool search(int depth, int left, int gaps, int last) {
    if (gaps == 0) return true;
    for (int k = 2; k <= n; k++) {
        const int after = gaps - (abs(stack[k - 1] - stack[k]) > 1) + (abs(stack[0] - stack[k]) > 1);
        if (after >= left || k == last) continue;
        std::reverse(stack, stack + k);
        play[depth] = k;
        if (search(depth + 1, left - 1, after, k)) return true;
        std::reverse(stack, stack + k);
    }
    return false;
}

int main() {
    if (scanf("%d", &n) != 1 || n < 1 || n > 60) return 2;
    for (int i = 0; i < n; i++) {
        if (scanf("%hhd", &stack[i]) != 1) return 2;
    }
    stack[n] = n + 1;
    int gaps = 0;
    for (int i = 0; i < n; i++) gaps += abs(stack[i] - stack[i + 1]) > 1;
    int bound = gaps;
    while (!search(0, bound, gaps, 0)) bound++;
    printf("%d\n", bound);
    for (int i = 0; i < bound; i++) printf(i > 0 ? " %d" : "%d", play[i]);
    puts("");
}
