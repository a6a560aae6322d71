// CSES 1745: a set of bits.
#include <bitset>
#include <cstdio>

int main() {
    int n, all = 0;
    if (scanf("%d", &n) != 1) return 1;
    std::bitset<100001> can(1);
    for (int coin; n-- && scanf("%d", &coin) == 1; all += coin) can |= can << coin;
    printf("%zu\n", can.count() - 1);
    for (int sum = 1; sum <= all; sum++)
        if (can[sum]) printf("%d%c", sum, sum < all ? ' ' : '\n');
}
