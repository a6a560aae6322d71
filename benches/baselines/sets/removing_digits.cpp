// CSES 1637: one row.
#include <algorithm>
#include <vector>

#include "../fast_input.h"

int main() {
    int n;
    if (!read_int(n)) return 1;
    std::vector<int> steps(n + 1, n);
    steps[0] = 0;
    for (int left = 1; left <= n; left++)
        for (int rest = left; rest; rest /= 10) steps[left] = std::min(steps[left], steps[left - rest % 10] + 1);
    printf("%d\n", steps[n]);
}
