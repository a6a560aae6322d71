// CSES 1635: one row of counts.
#include <algorithm>
#include <vector>

#include "../fast_input.h"

int main() {
    int n, wanted;
    if (!read_int(n) || !read_int(wanted)) return 1;
    std::vector<int> coins(n), ways(wanted + 1, 1);
    for (int &coin : coins) read_int(coin);
    for (int sum = 1; sum <= wanted; sum++) {
        long long all = 0;
        for (int coin : coins)
            if (coin <= sum) all += ways[sum - coin];
        ways[sum] = all % 1000000007;
    }
    printf("%d\n", ways[wanted]);
}
