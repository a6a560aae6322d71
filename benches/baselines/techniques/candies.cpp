// Candies: one row of counts by the candies given, with its prefix sums.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "../fast_input.h"

const int MODULUS = 1000000007;

int main() {
    int children, candies;
    if (!read_int(children) || !read_int(candies)) return 2;
    std::vector<int> ways(candies + 1);
    std::vector<long long> before(candies + 2);
    ways[0] = 1;
    for (int most; children > 0; children--) {
        if (!read_int(most)) return 2;
        for (int given = 0; given <= candies; given++) before[given + 1] = before[given] + ways[given];
        for (int given = 0; given <= candies; given++)
            ways[given] = (before[given + 1] - before[std::max(0, given - most)]) % MODULUS;
    }
    printf("%d\n", ways[candies]);
}
