// The shortest way whose tolls can be afforded. The argument names a mistake; with none it is right.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <queue>
#include <string>
#include <tuple>
#include <vector>

int main(int argc, char** argv) {
    const bool keeps_apart = argc > 1 && std::string(argv[1]) == "keeps-bests-apart";
    int coins, cities, count;
    if (std::scanf("%d %d %d", &coins, &cities, &count) != 3) return 1;
    using Triple = std::tuple<int, int, int>;
    std::vector<std::vector<Triple>> roads_from(cities + 1);
    for (int road = 0, from, to, length, toll; road < count; road++) {
        if (std::scanf("%d %d %d %d", &from, &to, &length, &toll) != 4) return 1;
        roads_from[from].emplace_back(to, length, toll);
    }
    std::vector<int> least_length(cities + 1, 1 << 30), least_paid(cities + 1, 1 << 30);
    std::priority_queue<Triple, std::vector<Triple>, std::greater<>> queue;
    queue.emplace(0, 0, 1);
    while (!queue.empty()) {
        const auto [distance, paid, city] = queue.top();
        queue.pop();
        if (city == cities) return std::printf("%d\n", distance) < 0;
        if (!keeps_apart) {
            if (paid >= least_paid[city]) continue;
            least_paid[city] = paid;
        }
        for (const auto& [to, length, toll] : roads_from[city]) {
            if (paid + toll > coins) continue;
            if (keeps_apart) {
                // A way that beats neither best may still beat each of the two ways that hold them.
                if (distance + length >= least_length[to] && paid + toll >= least_paid[to]) continue;
                least_length[to] = std::min(least_length[to], distance + length);
                least_paid[to] = std::min(least_paid[to], paid + toll);
            }
            queue.emplace(distance + length, paid + toll, to);
        }
    }
    std::puts("-1");
}
