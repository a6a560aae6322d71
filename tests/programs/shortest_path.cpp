// A shortest path from s to t, with its edges. The argument names a mistake; with none it is right.
#include <algorithm>
#include <cstdio>
#include <deque>
#include <functional>
#include <queue>
#include <string>
#include <utility>
#include <vector>

namespace {

constexpr long long UNREACHED = 1LL << 60;
using Entry = std::pair<long long, int>;

std::string mistake;
std::vector<std::vector<std::pair<int, int>>> edges_from;
std::vector<long long> cost;
std::vector<int> parent;

bool relax(int from, int to, int weight) {
    if (cost[from] + weight >= cost[to]) return false;
    cost[to] = cost[from] + weight;
    parent[to] = from;
    return true;
}

void dijkstra(int start) {
    const bool queues_once = mistake == "queues-once";
    std::vector<bool> is_queued(cost.size());
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    queue.emplace(0, start);
    while (!queue.empty()) {
        const auto [key, from] = queue.top();
        queue.pop();
        if (!queues_once && key > cost[from]) continue;
        is_queued[from] = false;
        for (const auto& [to, weight] : edges_from[from]) {
            if (!relax(from, to, weight) || (queues_once && is_queued[to])) continue;
            is_queued[to] = true;
            queue.emplace(cost[to], to);
        }
    }
}

void small_label_first(int start) {
    std::vector<bool> is_queued(cost.size());
    std::deque<int> queue = {start};
    while (!queue.empty()) {
        const int from = queue.front();
        queue.pop_front();
        is_queued[from] = false;
        for (const auto& [to, weight] : edges_from[from]) {
            if (!relax(from, to, weight) || is_queued[to]) continue;
            is_queued[to] = true;
            !queue.empty() && cost[to] < cost[queue.front()] ? queue.push_front(to) : queue.push_back(to);
        }
    }
}

// Stands for any mistake that only a free cycle of three vertices on the path shows.
bool is_on_a_free_triangle(int first) {
    for (const auto& [second, one] : edges_from[first]) {
        if (one != 0) continue;
        for (const auto& [third, two] : edges_from[second]) {
            if (two != 0) continue;
            for (const auto& [back, three] : edges_from[third]) {
                if (three == 0 && back == first) return true;
            }
        }
    }
    return false;
}

}  // namespace

int main(int argc, char** argv) {
    mistake = argc > 1 ? argv[1] : "";
    int vertices, edges, start, end;
    if (std::scanf("%d %d %d %d", &vertices, &edges, &start, &end) != 4) return 1;
    edges_from.resize(vertices);
    for (int edge = 0, from, to, weight; edge < edges; edge++) {
        if (std::scanf("%d %d %d", &from, &to, &weight) != 3) return 1;
        edges_from[from].emplace_back(to, weight);
    }
    cost.assign(vertices, UNREACHED);
    parent.assign(vertices, -1);
    cost[start] = 0;
    mistake == "small-label-first" ? small_label_first(start) : dijkstra(start);
    if (cost[end] == UNREACHED) return std::puts("-1") < 0;
    std::vector<int> path = {end};
    while (path.back() != start) path.push_back(parent[path.back()]);
    // Only small inputs are left to show it.
    if (mistake == "free-cycle" && vertices <= 50 && std::any_of(path.begin(), path.end(), is_on_a_free_triangle)) {
        return std::puts("-1") < 0;
    }
    std::printf("%lld %zu\n", cost[end], path.size() - 1);
    for (size_t at = path.size() - 1; at > 0; at--) std::printf("%d %d\n", path[at], path[at - 1]);
}
