// Sugoroku 4: the chance of each square after each spin, as remainders.
#include <cstdio>
#include <vector>

const long long MODULUS = 998244353;

int main() {
    int n, m, k;
    if (scanf("%d %d %d", &n, &m, &k) != 3) return 2;
    long long inverse = 1;
    for (long long base = m, power = MODULUS - 2; power; power /= 2, base = base * base % MODULUS)
        if (power & 1) inverse = inverse * base % MODULUS;
    std::vector<long long> chance(n + 1);
    chance[0] = 1;
    while (k--) {
        std::vector<long long> next(n + 1);
        next[n] = chance[n];
        for (int at = 0; at < n; at++) {
            const long long share = chance[at] * inverse % MODULUS;
            for (int spin = 1; spin <= m; spin++) {
                long long &to = next[at + spin > n ? 2 * n - at - spin : at + spin];
                to = (to + share) % MODULUS;
            }
        }
        chance = next;
    }
    printf("%lld\n", chance[n]);
}
