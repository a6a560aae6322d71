// Rising subsequences: a Fenwick tree of counts, by the rank of the last value.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "../fast_input.h"

const int MODULUS = 1000000007;

int main() {
    int n;
    if (!read_int(n)) return 2;
    std::vector<int> values(n), tree(n + 1);
    for (int &value : values)
        if (!read_int(value)) return 2;
    std::vector<int> sorted = values;
    std::sort(sorted.begin(), sorted.end());
    int total = 0;
    for (int value : values) {
        const int lower = std::lower_bound(sorted.begin(), sorted.end(), value) - sorted.begin();
        int ways = 1;
        for (int at = lower; at > 0; at -= at & -at) ways = (ways + tree[at]) % MODULUS;
        for (int at = lower + 1; at <= n; at += at & -at) tree[at] = (tree[at] + ways) % MODULUS;
        total = (total + ways) % MODULUS;
    }
    printf("%d\n", total);
}
