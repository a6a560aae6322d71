// AtCoder DP, A: one row.
#include <cstdlib>
#include <algorithm>
#include <vector>

#include "../fast_input.h"

int main() {
    int n;
    if (!read_int(n)) return 1;
    std::vector<int> height(n), cost(n);
    for (int &each : height) read_int(each);
    for (int at = 1; at < n; at++) {
        cost[at] = cost[at - 1] + abs(height[at] - height[at - 1]);
        if (at > 1) cost[at] = std::min(cost[at], cost[at - 2] + abs(height[at] - height[at - 2]));
    }
    printf("%d\n", cost[n - 1]);
}
