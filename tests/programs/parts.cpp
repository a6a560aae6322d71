// Slimes, or with the argument `tree` the independent sets of a tree. A further argument names a mistake.
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

static const long long MODULUS = 1000000007;
static std::vector<std::vector<int>> neighbours;
static std::vector<long long> white, black;

static long long slimes(bool is_greedy) {
    int n;
    if (scanf("%d", &n) != 1) return -1;
    std::vector<long long> sizes(n);
    for (long long &size : sizes)
        if (scanf("%lld", &size) != 1) return -1;
    if (is_greedy) {
        long long cost = 0;
        while (sizes.size() > 1) {
            size_t least = 0;
            for (size_t at = 1; at + 1 < sizes.size(); at++)
                if (sizes[at] + sizes[at + 1] < sizes[least] + sizes[least + 1]) least = at;
            cost += sizes[least] += sizes[least + 1];
            sizes.erase(sizes.begin() + least + 1);
        }
        return cost;
    }
    std::vector<std::vector<long long>> least(n, std::vector<long long>(n));
    for (int l = n - 2; l >= 0; l--) {
        long long sum = sizes[l];
        for (int r = l + 1; r < n; r++) {
            sum += sizes[r];
            least[l][r] = 1LL << 62;
            for (int m = l; m < r; m++) least[l][r] = std::min(least[l][r], least[l][m] + least[m + 1][r] + sum);
        }
    }
    return least[0][n - 1];
}

static void join(int parent, int child) {
    white[parent] = white[parent] * (white[child] + black[child]) % MODULUS;
    black[parent] = black[parent] * white[child] % MODULUS;
}

static void recurse(int at, int above) {
    for (int next : neighbours[at]) {
        if (next == above) continue;
        recurse(next, at);
        join(at, next);
    }
}

static long long independent_sets(bool recurses) {
    int n;
    if (scanf("%d", &n) != 1) return -1;
    neighbours.resize(n + 1);
    white.assign(n + 1, 1);
    black.assign(n + 1, 1);
    for (int edge = 1, x, y; edge < n; edge++) {
        if (scanf("%d %d", &x, &y) != 2) return -1;
        neighbours[x].push_back(y);
        neighbours[y].push_back(x);
    }
    if (recurses) {
        recurse(1, 0);
    } else {
        std::vector<int> order{1}, parents(n + 1);
        for (size_t done = 0; done < order.size(); done++)
            for (int next : neighbours[order[done]])
                if (next != parents[order[done]]) parents[next] = order[done], order.push_back(next);
        for (int place = n - 1; place > 0; place--) join(parents[order[place]], order[place]);
    }
    return (white[1] + black[1]) % MODULUS;
}

int main(int count, char **arguments) {
    const std::string last = arguments[count - 1];
    const bool is_tree = count > 1 && std::string(arguments[1]) == "tree";
    printf("%lld\n", is_tree ? independent_sets(last == "recurses") : slimes(last == "greedy"));
}
