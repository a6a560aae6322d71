// Subtree: the ways below each vertex, and then those above it, from products of the children before and after.
#include <cstdio>

#include "tree.h"

static long long modulus;
static std::vector<long long> below, above;

static void go_down(int at, int parent) {
    for (int next : neighbours[at]) {
        if (next == parent) continue;
        go_down(next, at);
        below[at] = below[at] * (below[next] + 1) % modulus;
    }
}

static void reroot(int at, int parent) {
    long long before = above[at], after = 1;
    for (int next : neighbours[at]) {
        if (next == parent) continue;
        above[next] = before;
        before = before * (below[next] + 1) % modulus;
    }
    for (auto next = neighbours[at].rbegin(); next != neighbours[at].rend(); ++next) {
        if (*next == parent) continue;
        above[*next] = (above[*next] * after + 1) % modulus;
        after = after * (below[*next] + 1) % modulus;
        reroot(*next, at);
    }
}

int main() {
    int n, m;
    if (!read_int(n) || !read_int(m) || !read_tree(n)) return 2;
    modulus = m;
    below.assign(n + 1, 1);
    above.assign(n + 1, 1);
    go_down(1, 0);
    reroot(1, 0);
    for (int at = 1; at <= n; at++) printf("%lld\n", below[at] * above[at] % modulus);
}
