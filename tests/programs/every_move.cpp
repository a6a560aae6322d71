// The recurrence of a problem as it reads, with every move from every position. The argument names the problem.
// Each is right, and far too slow at the limits of its statement.
#include <algorithm>
#include <climits>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

using Number = long long;
using Numbers = std::vector<Number>;
const Number MODULUS = 1000000007;

static Number next() {
    Number number = 0;
    std::cin >> number;
    return number;
}

static Numbers next(Number count) {
    Numbers numbers(count);
    for (Number& number : numbers) number = next();
    return numbers;
}

static Number candies() {
    const Number n = next(), k = next();
    Numbers ways(k + 1);
    ways[0] = 1;
    for (Number most : next(n))
        for (Number given = k; given > 0; given--)
            for (Number share = 1; share <= std::min(most, given); share++) ways[given] = (ways[given] + ways[given - share]) % MODULUS;
    return ways[k];
}

static Number flowers() {
    const Number n = next();
    const Numbers height = next(n), worth = next(n);
    Numbers best = worth;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            if (height[j] < height[i]) best[i] = std::max(best[i], best[j] + worth[i]);
    return *std::max_element(best.begin(), best.end());
}

static Number walk() {
    const Number n = next(), k = next();
    const Numbers edge = next(n * n);
    Numbers ways(n, 1);
    for (Number step = 0; step < k; step++) {
        Numbers onward(n);
        for (int at = 0; at < n * n; at++) onward[at % n] = (onward[at % n] + ways[at / n] * edge[at]) % MODULUS;
        ways = onward;
    }
    return std::accumulate(ways.begin(), ways.end(), 0LL) % MODULUS;
}

static Number grouping() {
    const int n = next();
    const Numbers pair = next(n * n);
    Numbers best(1 << n);
    for (int set = 1; set < 1 << n; set++) {
        for (int i = 0; i < n; i++)
            for (int j = 0; j < i; j++) best[set] += (set >> i & set >> j & 1) * pair[i * n + j];
        for (int part = 1; part < 1 << n; part++)
            if ((part & set) == part && part != set) best[set] = std::max(best[set], best[part] + best[set - part]);
    }
    return best.back();
}

static Number far_frog() {
    const Number n = next(), toll = next();
    const Numbers h = next(n);
    Numbers least(n, LLONG_MAX);
    least[0] = 0;
    for (int to = 1; to < n; to++)
        for (int at = 0; at < to; at++) least[to] = std::min(least[to], least[at] + (h[to] - h[at]) * (h[to] - h[at]) + toll);
    return least.back();
}

int main(int argc, char** argv) {
    std::ios::sync_with_stdio(false);
    const std::string name = argc > 1 ? argv[1] : "";
    if (name == "candies") std::cout << candies();
    else if (name == "flowers") std::cout << flowers();
    else if (name == "walk") std::cout << walk();
    else if (name == "grouping") std::cout << grouping();
    else if (name == "far-frog") std::cout << far_frog();
    else return 1;
    std::cout << '\n';
}
