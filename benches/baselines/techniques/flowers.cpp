// Flowers: a Fenwick tree of the most beauty, by the height of the last flower.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "../fast_input.h"

int main() {
    int n;
    if (!read_int(n)) return 2;
    std::vector<int> heights(n);
    for (int &height : heights)
        if (!read_int(height)) return 2;
    std::vector<long long> tree(n + 1);
    long long best = 0;
    for (int height : heights) {
        int beauty;
        if (!read_int(beauty)) return 2;
        long long most = 0;
        for (int at = height; at > 0; at -= at & -at) most = std::max(most, tree[at]);
        most += beauty;
        best = std::max(best, most);
        for (int at = height; at <= n; at += at & -at) tree[at] = std::max(tree[at], most);
    }
    printf("%lld\n", best);
}
