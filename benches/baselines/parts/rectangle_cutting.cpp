// Rectangle cutting: the fewest cuts for each pair of sides, trying every cut.
#include <algorithm>
#include <cstdio>

static int fewest[501][501];

int main() {
    int a, b;
    if (scanf("%d %d", &a, &b) != 2) return 2;
    for (int w = 1; w <= a; w++)
        for (int h = 1; h <= b; h++) {
            if (w == h) continue;
            int best = 1 << 30;
            for (int x = 1; x < w; x++) best = std::min(best, fewest[x][h] + fewest[w - x][h]);
            for (int y = 1; y < h; y++) best = std::min(best, fewest[w][y] + fewest[w][h - y]);
            fewest[w][h] = best + 1;
        }
    printf("%d\n", fewest[a][b]);
}
