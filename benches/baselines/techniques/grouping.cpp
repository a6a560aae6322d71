// Grouping: the most points of each set, over its subsets as the first group.
#include <algorithm>
#include <cstdio>

#include "../fast_input.h"

static int pair_points[16][16];
static long long most[1 << 16];

int main() {
    int n;
    if (!read_int(n)) return 2;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            if (!read_int(pair_points[i][j])) return 2;
    for (int set = 1; set < 1 << n; set++) {
        long long best = 0;
        for (int i = 0; i < n; i++)
            for (int j = 0; j < i; j++)
                if (set >> i & set >> j & 1) best += pair_points[i][j];
        for (int part = (set - 1) & set; part > 0; part = (part - 1) & set)
            best = std::max(best, most[part] + most[set ^ part]);
        most[set] = best;
    }
    printf("%lld\n", most[(1 << n) - 1]);
}
