// The checker game with a fair die: Gaussian elimination within the band of the squares at rest. The game must be sure to end.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "../fast_input.h"

int main() {
    int n, size = 0, band = 0;
    read_int(n);
    std::vector<int> board(n + 1), number(n + 1), seen(n + 1);
    for (int at = 1; at <= n; at++) {
        read_int(board[at]);
        if (board[at] == 0 && at < n) number[at] = size++;
    }
    // For each throw that leads to rest on the board: from where and to where.
    std::vector<std::pair<int, int>> throws;
    std::vector<long double> steps(size), exits(size);
    for (int at = 1, stamp = 0; at < n; at++)
        for (int pips = 1; pips <= 6 && board[at] == 0; pips++) {
            stamp++;
            for (int here = at, push = pips, walked = 0;;) {
                if (push > 0 && here + push >= n) {
                    steps[number[at]] += walked + push;
                    exits[number[at]]++;
                    break;
                }
                const int to = std::max(1, here + push);
                walked += abs(to - here);
                push = board[here = to];
                if (push == 0) {
                    steps[number[at]] += walked;
                    throws.emplace_back(number[at], number[here]);
                    band = std::max(band, abs(number[at] - number[here]));
                    break;
                }
                if (seen[here] == stamp) break;
                seen[here] = stamp;
            }
        }
    std::vector<long double> cells(size_t(size) * (2 * band + 1));
    const auto weight = [&](int from, int to) -> long double & { return cells[size_t(from) * (2 * band + 1) + band + to - from]; };
    for (const auto &[from, to] : throws) weight(from, to)++;
    for (int last = size - 1;; last--) {
        const int first = std::max(0, last - band);
        long double onward = exits[last];
        for (int to = first; to < last; to++) onward += weight(last, to);
        if (last == 0) return printf("%.6Lf\n", steps[0] / onward) < 0;
        for (int from = first; from < last; from++) {
            if (weight(from, last) == 0) continue;
            const long double share = weight(from, last) / onward;
            steps[from] += share * steps[last];
            exits[from] += share * exits[last];
            for (int to = first; to < last; to++) weight(from, to) += share * weight(last, to);
        }
    }
}
