// AtCoder DP, H: one row of counts.
#include <cstdio>

int main() {
    static char row[1002];
    static int ways[1001] = {0, 1};
    int h, w;
    if (scanf("%d %d", &h, &w) != 2) return 1;
    while (h-- && scanf("%1000s", row + 1) == 1)
        for (int col = 1; col <= w; col++) ways[col] = row[col] == '#' ? 0 : (ways[col] + ways[col - 1]) % 1000000007;
    printf("%d\n", ways[w]);
}
