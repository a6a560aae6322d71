// CSES 1653: for each set, the fewest rides and then the least load.
#include <algorithm>
#include <vector>

#include "../fast_input.h"

int main() {
    int n, most;
    if (!read_int(n) || !read_int(most)) return 1;
    std::vector<int> weight(n);
    for (int &each : weight) read_int(each);
    std::vector<std::pair<int, int>> best(1 << n, {n + 1, 0});
    best[0] = {1, 0};
    for (int gone = 1; gone < 1 << n; gone++)
        for (int i = 0; i < n; i++) {
            if (!(gone >> i & 1)) continue;
            auto [rides, load] = best[gone ^ 1 << i];
            best[gone] = std::min(best[gone], load + weight[i] <= most ? std::pair{rides, load + weight[i]} : std::pair{rides + 1, weight[i]});
        }
    printf("%d\n", best.back().first);
}
