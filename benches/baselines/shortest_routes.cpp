// CSES 1671, Shortest Routes I: Dijkstra's algorithm on a binary heap, over lists of edges linked in one array.
// Reads the flights, and prints the distance from city 1 to every city.
#include <cstdint>
#include <cstdio>
#include <queue>
#include <vector>

#include "fast_input.h"

struct Flight {
    int to, miles, next;
};

int main() {
    int cities, count;
    if (!read_int(cities) || !read_int(count)) return 2;
    std::vector<int> first(cities + 1, -1);
    std::vector<Flight> flights(count);
    for (int i = 0; i < count; i++) {
        int from;
        if (!read_int(from) || !read_int(flights[i].to) || !read_int(flights[i].miles)) return 2;
        flights[i].next = first[from];
        first[from] = i;
    }

    using Entry = std::pair<int64_t, int>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> heap;
    std::vector<int64_t> distance(cities + 1, INT64_MAX);
    distance[1] = 0;
    heap.emplace(0, 1);
    while (!heap.empty()) {
        const auto [flown, at] = heap.top();
        heap.pop();
        if (flown > distance[at]) continue;
        for (int i = first[at]; i >= 0; i = flights[i].next) {
            const int64_t total = flown + flights[i].miles;
            if (total < distance[flights[i].to]) {
                distance[flights[i].to] = total;
                heap.emplace(total, flights[i].to);
            }
        }
    }
    for (int city = 1; city <= cities; city++) printf("%lld%c", (long long)distance[city], city < cities ? ' ' : '\n');
}
