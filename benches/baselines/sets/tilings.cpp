// CSES 2181: counts by broken profile.
#include <algorithm>
#include <vector>

#include "../fast_input.h"

int main() {
    int n, m;
    if (!read_int(n) || !read_int(m)) return 1;
    std::vector<int> ways(1 << n), next(1 << n);
    ways[0] = 1;
    for (int cell = 0; cell < n * m; cell++) {
        const int row = cell % n;
        for (int filled = 0; filled < 1 << n; filled++) {
            next[filled] = ways[filled ^ 1 << row];
            if (row + 1 < n && (filled >> row & 3) == 2) next[filled] = (next[filled] + ways[filled ^ 2 << row]) % 1000000007;
        }
        ways.swap(next);
    }
    printf("%d\n", ways[0]);
}
