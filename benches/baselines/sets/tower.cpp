// AtCoder DP, X: a sort, and one row by load.
#include <array>
#include <algorithm>
#include <vector>

#include "../fast_input.h"

int main() {
    int n;
    if (!read_int(n)) return 1;
    std::vector<std::array<int, 3>> blocks(n);
    for (auto &block : blocks)
        for (int &number : block) read_int(number);
    std::sort(blocks.begin(), blocks.end(), [](auto &a, auto &b) { return a[0] + a[1] < b[0] + b[1]; });
    std::vector<long long> best(20001);
    for (auto [w, s, v] : blocks)
        for (int load = s; load >= 0; load--) best[load + w] = std::max(best[load + w], best[load] + v);
    printf("%lld\n", *std::max_element(best.begin(), best.end()));
}
