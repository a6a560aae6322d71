// A knapsack on a tree: each course's row is merged into its parent's, and no row is longer than its subtree.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    int n, k;
    if (scanf("%d %d", &n, &k) != 2) return 2;
    std::vector<int> needs(n + 1), credits(n + 1);
    for (int course = 1; course <= n; course++)
        if (scanf("%d %d", &needs[course], &credits[course]) != 2) return 2;
    // The most credits for each number of courses below one.
    std::vector<std::vector<long long>> most(n + 1, {0});
    for (int course = n; course >= 1; course--) {
        const std::vector<long long> own = std::move(most[course]), others = most[needs[course]];
        std::vector<long long> &merged = most[needs[course]];
        merged.resize(std::min<size_t>(k + 1, others.size() + own.size()));
        for (size_t before = 0; before < others.size(); before++)
            for (size_t below = 0; below < own.size() && before + below + 1 < merged.size(); below++)
                merged[before + below + 1] = std::max(merged[before + below + 1], others[before] + own[below] + credits[course]);
    }
    printf("%lld\n", most[0][k]);
}
