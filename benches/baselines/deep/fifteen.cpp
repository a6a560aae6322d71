// The 15-puzzle by IDA*, with the Manhattan distance kept up move by move.
// Reads boards that can be solved, and prints the fewest moves and the first such play of each.
#include <cstdio>
#include <cstdlib>

static int tile[16], distance[16][16], neighbours[16][4], degree[16];
static char names[16][4], play[128];

// `left` moves may still be made, and the gap is not to go back to `last`.
static bool search(int gap, int last, int estimate, int left, char* next) {
    if (estimate == 0) {
        *next = 0;
        return true;
    }
    for (int i = 0; i < degree[gap]; i++) {
        const int to = neighbours[gap][i];
        if (to == last) continue;
        const int moved = tile[to], after = estimate + distance[moved][gap] - distance[moved][to];
        if (after >= left) continue;
        tile[gap] = moved;
        *next = names[gap][i];
        if (search(to, gap, after, left - 1, next + 1)) return true;
        tile[to] = moved;
    }
    return false;
}

int main() {
    const int down[] = {-1, 1, 0, 0}, right[] = {0, 0, -1, 1};
    for (int cell = 0; cell < 16; cell++) {
        for (int t = 1; t < 16; t++) distance[t][cell] = abs(t / 4 - cell / 4) + abs(t % 4 - cell % 4);
        for (int way = 0; way < 4; way++) {
            const int r = cell / 4 + down[way], c = cell % 4 + right[way];
            if (r < 0 || r > 3 || c < 0 || c > 3) continue;
            names[cell][degree[cell]] = "UDLR"[way];
            neighbours[cell][degree[cell]++] = 4 * r + c;
        }
    }
    for (;;) {
        int gap = 0, estimate = 0;
        for (int cell = 0; cell < 16; cell++) {
            if (scanf("%d", &tile[cell]) != 1) return 0;
            if (tile[cell] == 0) gap = cell;
            estimate += distance[tile[cell]][cell];
        }
        int bound = estimate;
        while (!search(gap, -1, estimate, bound, play)) bound += 2;
        printf("%d\n%s\n", bound, play);
    }
}
