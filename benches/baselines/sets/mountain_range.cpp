// CSES 3314: the nearest higher mountains, and then from the highest down.
#include <numeric>
#include <algorithm>
#include <vector>

#include "../fast_input.h"

int main() {
    int n;
    if (!read_int(n)) return 1;
    std::vector<int> h(n + 2, 2000000000), left(n + 2), right(n + 2), most(n + 2), order(n);
    for (int i = 1; i <= n; i++) read_int(h[i]);
    for (int i = 1; i <= n; i++)
        for (left[i] = i - 1; h[left[i]] <= h[i];) left[i] = left[left[i]];
    for (int i = n; i >= 1; i--)
        for (right[i] = i + 1; h[right[i]] <= h[i];) right[i] = right[right[i]];
    std::iota(order.begin(), order.end(), 1);
    std::sort(order.begin(), order.end(), [&](int a, int b) { return h[a] > h[b]; });
    for (int i : order) most[i] = 1 + std::max(most[left[i]], most[right[i]]);
    printf("%d\n", *std::max_element(most.begin(), most.end()));
}
