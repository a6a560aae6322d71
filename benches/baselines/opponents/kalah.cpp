// Kalah: alpha-beta with a table. It tries the holes nearest to the store first.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <vector>

// My holes, my store, and their holes.
using Board = std::array<uint8_t, 11>;

struct Entry {
    uint64_t key;
    int low, high;
};

static int holes;
static std::vector<Entry> table(1 << 18);

static int value(const Board &board, int alpha, int beta) {
    uint64_t key = 0;
    for (int i = 0; i < holes; i++) key = key << 12 | board[i] << 6 | board[holes + 1 + i];
    Entry &slot = table[key * 0x9E3779B97F4A7C15ull >> 46];
    Entry known = slot.key == key ? slot : Entry{key, -99, 99};
    if (known.low >= beta || known.low == known.high) return known.low;
    if (known.high <= alpha) return known.high;
    alpha = std::max(alpha, known.low), beta = std::min(beta, known.high);
    int best = -99;
    for (int hole = holes - 1; hole >= 0 && best < beta; hole--) {
        if (!board[hole]) continue;
        Board next = board;
        int at = hole;
        next[hole] = 0;
        for (int hand = board[hole]; hand; hand--) next[at = at == 2 * holes ? 0 : at + 1]++;
        int points = next[holes], mine = 0, theirs = 0;
        next[holes] = 0;
        if (at < holes && next[at] == 1 && next[2 * holes - at]) points += 1 + next[2 * holes - at], next[at] = next[2 * holes - at] = 0;
        for (int i = 0; i < holes; i++) mine += next[i], theirs += next[holes + 1 + i];
        const int floor = std::max(alpha, best);
        if (!mine || !theirs) {
            best = std::max(best, points + mine - theirs);
        } else if (at == holes) {
            best = std::max(best, points + value(next, floor - points, beta - points));
        } else {
            for (int i = 0; i < holes; i++) std::swap(next[i], next[holes + 1 + i]);
            best = std::max(best, points - value(next, points - beta, points - floor));
        }
    }
    if (best > alpha) known.low = best;
    if (best < beta) known.high = best;
    slot = known;
    return best;
}

int main() {
    int seeds;
    if (scanf("%d %d", &holes, &seeds) != 2 || holes > 5) return 1;
    Board board{};
    for (int i = 0; i < holes; i++) board[i] = board[holes + 1 + i] = seeds;
    printf("%d\n", value(board, -99, 99));
}
