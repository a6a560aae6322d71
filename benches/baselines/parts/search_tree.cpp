// An optimal search tree: the least cost of each interval of keys, trying every root.
#include <cstdio>

static long long least[1002][1002], sums[1001];
static int roots[1002][1002];

static void print(int first, int last, const char *&gap) {
    if (first > last) return;
    const int root = roots[first][last];
    printf("%s%d", gap, root);
    gap = " ";
    print(first, root - 1, gap);
    print(root + 1, last, gap);
}

int main() {
    int n;
    if (scanf("%d", &n) != 1) return 2;
    for (int at = 1; at <= n; at++) {
        if (scanf("%lld", &sums[at]) != 1) return 2;
        sums[at] += sums[at - 1];
    }
    for (int more = 0; more < n; more++)
        for (int first = 1, last = 1 + more; last <= n; first++, last++) {
            long long best = 1LL << 62;
            int root = 0;
            for (int key = first; key <= last; key++) {
                const long long cost = least[first][key - 1] + least[key + 1][last];
                if (cost < best) best = cost, root = key;
            }
            least[first][last] = best + sums[last] - sums[first - 1];
            roots[first][last] = root;
        }
    printf("%lld\n", least[1][n]);
    const char *gap = "";
    print(1, n, gap);
    printf("\n");
}
