// Independent set: the paintings of each subtree with a white top and with a black one, by recursion.
#include <cstdio>
#include <utility>

#include "tree.h"

static const long long MODULUS = 1000000007;

static std::pair<long long, long long> paint(int at, int above) {
    long long white = 1, black = 1;
    for (int next : neighbours[at]) {
        if (next == above) continue;
        const auto [next_white, next_black] = paint(next, at);
        white = white * (next_white + next_black) % MODULUS;
        black = black * next_white % MODULUS;
    }
    return {white, black};
}

int main() {
    int n;
    if (!read_int(n) || !read_tree(n)) return 2;
    const auto [white, black] = paint(1, 0);
    printf("%lld\n", (white + black) % MODULUS);
}
