// Counting towers: one table for all cases, by the height and by whether the top floor is one block.
#include <cstdio>

#include "../fast_input.h"

const long long MODULUS = 1000000007;
static int wide[1000001], narrow[1000001];

int main() {
    wide[1] = narrow[1] = 1;
    for (int height = 2; height <= 1000000; height++) {
        wide[height] = (2LL * wide[height - 1] + narrow[height - 1]) % MODULUS;
        narrow[height] = (4LL * narrow[height - 1] + wide[height - 1]) % MODULUS;
    }
    int cases;
    if (!read_int(cases)) return 2;
    for (int height; cases > 0; cases--) {
        if (!read_int(height)) return 2;
        printf("%lld\n", (wide[height] + narrow[height]) % MODULUS);
    }
}
