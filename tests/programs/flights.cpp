// The cheapest flights, and how many there are. The argument names a mistake or a way; with none it is right.
#include <cstdint>
#include <cstdio>
#include <deque>
#include <functional>
#include <queue>
#include <string>
#include <utility>
#include <vector>

namespace {

constexpr long long MODULUS = 1000000007;
using Entry = std::pair<long long, int>;

std::string mistake;
long long infinity = 1LL << 60;
std::vector<std::vector<std::pair<int, int>>> flights_from;
std::vector<long long> price;
// The cities in the order of their prices.
std::vector<int> settled;
std::vector<long long> routes;

void dijkstra() {
    const bool skips_stale = mistake != "keeps-stale";
    const bool wraps = mistake == "sums-in-32-bits";
    std::vector<bool> is_settled(price.size());
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    queue.emplace(0, 1);
    while (!queue.empty()) {
        const int city = queue.top().second;
        queue.pop();
        if (!is_settled.at(city)) {
            settled.push_back(city);
        } else if (skips_stale) {
            continue;
        }
        is_settled.at(city) = true;
        for (const auto& [to, fare] : flights_from.at(city)) {
            const long long sum = wraps ? static_cast<int32_t>(price.at(city) + fare) : price.at(city) + fare;
            if (sum < price.at(to)) {
                price.at(to) = sum;
                queue.emplace(sum, to);
            }
        }
    }
}

void bellman_ford_by_queue() {
    std::vector<bool> is_queued(price.size());
    std::deque<int> queue = {1};
    while (!queue.empty()) {
        const int city = queue.front();
        queue.pop_front();
        is_queued.at(city) = false;
        for (const auto& [to, fare] : flights_from.at(city)) {
            if (price.at(city) + fare >= price.at(to)) continue;
            price.at(to) = price.at(city) + fare;
            if (!is_queued.at(to)) queue.push_back(to);
            is_queued.at(to) = true;
        }
    }
}

long long count_in_order(int last) {
    const bool reduces = mistake != "never-reduces" && mistake != "reduces-late";
    std::vector<unsigned long long> ways(price.size());
    ways.at(1) = 1;
    for (const int city : settled) {
        for (const auto& [to, fare] : flights_from.at(city)) {
            if (price.at(city) + fare != price.at(to)) continue;
            ways.at(to) += ways.at(city);
            if (reduces) ways.at(to) %= MODULUS;
        }
    }
    return mistake == "reduces-late" ? ways.at(last) % MODULUS : ways.at(last);
}

long long count_by_recursion(int city, int last) {
    // As large as the frame of a function with a few locals, compiled without optimisation.
    volatile char locals[96];
    locals[0] = 0;
    if (city == last) return 1;
    if (routes.at(city) >= 0) return routes.at(city);
    long long sum = 0;
    for (const auto& [to, fare] : flights_from.at(city)) {
        if (price.at(city) + fare == price.at(to)) sum = (sum + count_by_recursion(to, last)) % MODULUS;
    }
    return routes.at(city) = sum + locals[0];
}

}  // namespace

int main(int argc, char** argv) {
    mistake = argc > 1 ? argv[1] : "";
    if (mistake == "small-infinity") infinity = 1000000000;
    if (mistake == "larger-infinity") infinity = 10000000000000;
    int cities, flights;
    if (std::scanf("%d %d", &cities, &flights) != 2) return 1;
    flights_from.resize(mistake == "one-city-short" && cities == 100000 ? cities : cities + 1);
    std::vector<int> fares(mistake == "one-flight-short" && flights == 200000 ? flights : flights + 1);
    for (int flight = 1, from, to; flight <= flights; flight++) {
        if (std::scanf("%d %d %d", &from, &to, &fares.at(flight)) != 3) return 1;
        flights_from.at(from).emplace_back(to, fares.at(flight));
    }
    price.assign(cities + 1, infinity);
    price.at(1) = 0;
    mistake == "bellman-ford" ? bellman_ford_by_queue() : dijkstra();
    routes.assign(cities + 1, -1);
    const bool recurses = mistake == "recurses" || mistake == "bellman-ford";
    std::printf("%lld %lld\n", price.at(cities), recurses ? count_by_recursion(1, cities) : count_in_order(cities));
}
