// Coins: the chance of each number of heads, in one row.
#include <cstdio>

static double chance[3001] = {1};

int main() {
    int n;
    if (scanf("%d", &n) != 1) return 2;
    for (int coin = 1; coin <= n; coin++) {
        double p;
        if (scanf("%lf", &p) != 1) return 2;
        for (int heads = coin; heads > 0; heads--) chance[heads] = chance[heads] * (1 - p) + chance[heads - 1] * p;
        chance[0] *= 1 - p;
    }
    double sum = 0;
    for (int heads = n / 2 + 1; heads <= n; heads++) sum += chance[heads];
    printf("%.10f\n", sum);
}
