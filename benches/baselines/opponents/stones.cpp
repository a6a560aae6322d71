// AtCoder DP, K: a table of who wins.
#include <cstdio>
#include <vector>

int main() {
    int n, k;
    if (scanf("%d %d", &n, &k) != 2) return 1;
    std::vector<int> a(n);
    for (int &take : a)
        if (scanf("%d", &take) != 1) return 1;
    std::vector<char> wins(k + 1);
    for (int stones = 1; stones <= k; stones++)
        for (int take : a)
            if (take <= stones && !wins[stones - take]) wins[stones] = true;
    puts(wins[k] ? "First" : "Second");
}
