// CSES 3359: the rows that the least word so far can reach, one diagonal at a time.
#include <algorithm>
#include <cstdio>
#include <vector>

static char grid[3000][3001];

int main() {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int row = 0; row < n; row++)
        if (scanf("%3000s", grid[row]) != 1) return 1;
    std::vector<int> rows{0}, next;
    for (int steps = 0; steps <= 2 * n - 2; steps++) {
        char least = 'Z';
        for (int row : rows) least = std::min(least, grid[row][steps - row]);
        putchar(least);
        next.clear();
        for (int row : rows) {
            if (grid[row][steps - row] != least) continue;
            if (steps - row + 1 < n && (next.empty() || next.back() != row)) next.push_back(row);
            if (row + 1 < n) next.push_back(row + 1);
        }
        rows.swap(next);
    }
    puts("");
}
