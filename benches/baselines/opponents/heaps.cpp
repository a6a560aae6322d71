// POJ 2960: a table of Grundy numbers.
#include <cstdio>
#include <vector>

int main() {
    int k, n;
    if (scanf("%d", &k) != 1) return 1;
    std::vector<int> s(k), grundy(10001), seen(k + 2, -1);
    for (int &take : s)
        if (scanf("%d", &take) != 1) return 1;
    for (int heap = 0; heap <= 10000; heap++) {
        for (int take : s)
            if (take <= heap) seen[grundy[heap - take]] = heap;
        while (seen[grundy[heap]] == heap) grundy[heap]++;
    }
    int all = 0;
    if (scanf("%d", &n) != 1) return 1;
    for (int heap; n-- && scanf("%d", &heap) == 1;) all ^= grundy[heap];
    printf("%s %d\n", all ? "First" : "Second", all);
}
