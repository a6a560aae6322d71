// Intervals: a segment tree of the most points by the place of the last 1, with additions to ranges.
#include <algorithm>
#include <cstdio>
#include <utility>
#include <vector>

#include "../fast_input.h"

const int LEAVES = 1 << 18;
static long long most[2 * LEAVES], added[2 * LEAVES];

static void add(int first, int last, long long points, int node = 1, int low = 0, int high = LEAVES - 1) {
    if (last < low || high < first) return;
    if (first <= low && high <= last) {
        most[node] += points, added[node] += points;
        return;
    }
    const int middle = (low + high) / 2;
    add(first, last, points, 2 * node, low, middle);
    add(first, last, points, 2 * node + 1, middle + 1, high);
    most[node] = std::max(most[2 * node], most[2 * node + 1]) + added[node];
}

int main() {
    int n, m;
    if (!read_int(n) || !read_int(m)) return 2;
    std::vector<std::vector<std::pair<int, int>>> ending(n + 1);
    for (int i = 0, left, right, points; i < m; i++) {
        if (!read_int(left) || !read_int(right) || !read_int(points)) return 2;
        ending[right].emplace_back(left, points);
    }
    for (int at = 1; at <= n; at++) {
        add(at, at, most[1]);
        for (auto [left, points] : ending[at]) add(left, at, points);
    }
    printf("%lld\n", most[1]);
}
