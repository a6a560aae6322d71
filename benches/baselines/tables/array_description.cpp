// Array description: one row of counts by the last value, with a 0 on each side.
#include <cstdio>
#include <vector>

#include "../fast_input.h"

const long long MODULUS = 1000000007;

int main() {
    int length, most;
    if (!read_int(length) || !read_int(most)) return 2;
    std::vector<long long> ways(most + 2), next(most + 2);
    for (int at = 0, given; at < length; at++) {
        if (!read_int(given)) return 2;
        for (int value = 1; value <= most; value++) {
            if (given != 0 && given != value) next[value] = 0;
            else next[value] = at == 0 ? 1 : (ways[value - 1] + ways[value] + ways[value + 1]) % MODULUS;
        }
        ways.swap(next);
    }
    long long total = 0;
    for (long long some : ways) total += some;
    printf("%lld\n", total % MODULUS);
}
