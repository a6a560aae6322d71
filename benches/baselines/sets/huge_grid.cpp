// AtCoder DP, Y: the paths that meet each wall first.
#include <algorithm>
#include <vector>

#include "../fast_input.h"

int main() {
    const long long p = 1000000007;
    int h, w, n;
    if (!read_int(h) || !read_int(w) || !read_int(n)) return 1;
    std::vector<std::pair<int, int>> walls(n);
    for (auto &[row, col] : walls) read_int(row), read_int(col);
    walls.emplace_back(h, w);
    std::sort(walls.begin(), walls.end());
    std::vector<long long> factorial(h + w, 1), inverse(h + w, 1), first(n + 1);
    for (int k = 2; k < h + w; k++) factorial[k] = factorial[k - 1] * k % p, inverse[k] = (p - p / k) * inverse[p % k] % p;
    for (int k = 2; k < h + w; k++) inverse[k] = inverse[k] * inverse[k - 1] % p;
    auto paths = [&](int down, int right) { return factorial[down + right] * inverse[down] % p * inverse[right] % p; };
    for (int i = 0; i <= n; i++) {
        auto [row, col] = walls[i];
        first[i] = paths(row - 1, col - 1);
        for (int j = 0; j < i; j++)
            if (walls[j].second <= col) first[i] = (first[i] + (p - first[j]) * paths(row - walls[j].first, col - walls[j].second)) % p;
    }
    printf("%lld\n", first[n]);
}
