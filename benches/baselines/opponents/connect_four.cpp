// Connect Four: alpha-beta with bitboards and a table. It takes a win at once, and tries the middle first.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <vector>

struct Entry {
    uint64_t key : 60;
    int64_t low : 2, high : 2;
};

static int w, h;
static std::vector<Entry> table(1 << 22);

static bool has_four(uint64_t discs) {
    for (int step : {1, h, h + 1, h + 2}) {
        const uint64_t pairs = discs & discs >> step;
        if (pairs & pairs >> 2 * step) return true;
    }
    return false;
}

static int value(uint64_t mine, uint64_t all, int alpha, int beta) {
    uint64_t drops[9];
    int count = 0;
    for (int i = 0; i < w; i++) {
        const int first = (w / 2 + (i % 2 ? -(i + 1) / 2 : i / 2)) * (h + 1);
        const uint64_t drop = (all + (1ull << first)) & ((1ull << h) - 1) << first;
        if (drop && has_four(mine | drop)) return 1;
        if (drop) drops[count++] = drop;
    }
    if (!count) return 0;
    const uint64_t key = mine + all + 1;
    Entry &slot = table[key * 0x9E3779B97F4A7C15ull >> 42];
    int low = slot.key == key ? slot.low : -1, high = slot.key == key ? slot.high : 1;
    if (low >= beta || low == high) return low;
    if (high <= alpha) return high;
    alpha = std::max(alpha, low), beta = std::min(beta, high);
    int best = -1;
    for (int i = 0; i < count && best < beta; i++)
        best = std::max(best, -value(mine ^ all, all | drops[i], -beta, -std::max(alpha, best)));
    if (best > alpha) low = best;
    if (best < beta) high = best;
    slot.key = key, slot.low = low, slot.high = high;
    return best;
}

int main() {
    if (scanf("%d %d", &w, &h) != 2) return 1;
    const int result = value(0, 0, -1, 1);
    puts(result > 0 ? "Red" : result ? "Yellow" : "draw");
}
