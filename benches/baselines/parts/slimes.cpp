// Slimes: the least cost of each interval, by rising length, with prefix sums.
#include <algorithm>
#include <cstdio>

static long long least[401][401], sums[401];

int main() {
    int n;
    if (scanf("%d", &n) != 1) return 2;
    for (int at = 1; at <= n; at++) {
        if (scanf("%lld", &sums[at]) != 1) return 2;
        sums[at] += sums[at - 1];
    }
    for (int more = 1; more < n; more++)
        for (int l = 1, r = 1 + more; r <= n; l++, r++) {
            long long best = 1LL << 62;
            for (int m = l; m < r; m++) best = std::min(best, least[l][m] + least[m + 1][r]);
            least[l][r] = best + sums[r] - sums[l - 1];
        }
    printf("%lld\n", least[1][n]);
}
