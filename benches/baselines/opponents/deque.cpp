// AtCoder DP, L: a table over intervals.
#include <algorithm>
#include <cstdio>

static long long a[3001], lead[3002][3002];

int main() {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 1; i <= n; i++)
        if (scanf("%lld", &a[i]) != 1) return 1;
    for (int first = n; first >= 1; first--)
        for (int last = first; last <= n; last++)
            lead[first][last] = std::max(a[first] - lead[first + 1][last], a[last] - lead[first][last - 1]);
    printf("%lld\n", lead[1][n]);
}
