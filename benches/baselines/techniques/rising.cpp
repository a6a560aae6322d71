// The longest rising subsequence: the least last value of each length, by binary search.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "../fast_input.h"

int main() {
    int n;
    if (!read_int(n)) return 2;
    std::vector<int> least;
    for (int i = 0, value; i < n; i++) {
        if (!read_int(value)) return 2;
        const auto place = std::lower_bound(least.begin(), least.end(), value);
        if (place == least.end()) least.push_back(value);
        else *place = value;
    }
    printf("%zu\n", least.size());
}
