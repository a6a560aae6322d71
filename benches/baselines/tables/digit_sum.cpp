// Digit sums: counts by remainder of the numbers already below the limit, beside the one that still follows it.
#include <cstdio>
#include <vector>

const int MODULUS = 1000000007;
static char limit[10002];

int main() {
    int divisor;
    if (scanf("%10000s %d", limit, &divisor) != 2) return 2;
    std::vector<int> below(divisor);
    int own = 0;
    for (const char *at = limit; *at; at++) {
        const int top = *at - '0';
        std::vector<int> next(divisor);
        for (int rest = 0; rest < divisor; rest++)
            for (int digit = 0; digit < 10; digit++) {
                int &ways = next[(rest + digit) % divisor];
                ways = (ways + below[rest]) % MODULUS;
            }
        for (int digit = 0; digit < top; digit++) {
            int &ways = next[(own + digit) % divisor];
            ways = (ways + 1) % MODULUS;
        }
        own = (own + top) % divisor;
        below.swap(next);
    }
    printf("%d\n", (below[0] + (own == 0) + MODULUS - 1) % MODULUS);
}
