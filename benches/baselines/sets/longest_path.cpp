// AtCoder DP, G: in topological order.
#include <algorithm>
#include <vector>

#include "../fast_input.h"

int main() {
    int n, m;
    if (!read_int(n) || !read_int(m)) return 1;
    std::vector<std::vector<int>> next(n + 1);
    std::vector<int> waiting(n + 1), longest(n + 1), order;
    for (int x, y; m-- && read_int(x) && read_int(y);) next[x].push_back(y), waiting[y]++;
    for (int at = 1; at <= n; at++)
        if (!waiting[at]) order.push_back(at);
    for (size_t i = 0; i < order.size(); i++)
        for (int to : next[order[i]]) {
            longest[to] = std::max(longest[to], longest[order[i]] + 1);
            if (--waiting[to] == 0) order.push_back(to);
        }
    printf("%d\n", *std::max_element(longest.begin(), longest.end()));
}
