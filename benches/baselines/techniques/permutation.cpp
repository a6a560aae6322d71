// Permutations that rise and fall: one row of counts by the rank of the last value, with its prefix sums.
#include <cstdio>
#include <vector>

const int MODULUS = 1000000007;
static char signs[3001];

int main() {
    int n;
    if (scanf("%d %3000s", &n, signs) != 2) return 2;
    std::vector<long long> ways(n + 1), before(n + 2);
    ways[0] = 1;
    for (int placed = 1; placed < n; placed++) {
        for (int rank = 0; rank < placed; rank++) before[rank + 1] = before[rank] + ways[rank];
        for (int rank = 0; rank <= placed; rank++)
            ways[rank] = (signs[placed - 1] == '<' ? before[rank] : before[placed] - before[rank]) % MODULUS;
    }
    long long total = 0;
    for (long long some : ways) total += some;
    printf("%lld\n", total % MODULUS);
}
