// Grundy's game: a table of Grundy numbers.
#include <cstdio>
#include <vector>

int main() {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    std::vector<int> grundy(n + 1), seen(2 * n + 2);
    for (int heap = 1; heap <= n; heap++) {
        for (int less = 1; 2 * less < heap; less++) seen[grundy[less] ^ grundy[heap - less]] = heap;
        while (seen[grundy[heap]] == heap) grundy[heap]++;
    }
    puts(grundy[n] ? "first" : "second");
}
