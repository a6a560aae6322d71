// The far frog: the lower envelope of one line a stone, in a queue.
#include <cstdio>
#include <vector>

#include "../fast_input.h"

struct Line {
    long long slope, start;
    long long at(long long x) const { return slope * x + start; }
};

static bool is_hidden(Line a, Line b, Line c) {
    return (__int128)(b.start - a.start) * (b.slope - c.slope) >= (__int128)(c.start - b.start) * (a.slope - b.slope);
}

int main() {
    long long stones, toll, least = 0;
    if (scanf("%lld %lld", &stones, &toll) != 2) return 2;
    std::vector<Line> lines;
    size_t first = 0;
    for (int stone = 0, read; stone < stones; stone++) {
        if (!read_int(read)) return 2;
        const long long height = read;
        while (first + 1 < lines.size() && lines[first + 1].at(height) <= lines[first].at(height)) first++;
        if (stone > 0) least = lines[first].at(height) + height * height + toll;
        const Line line{-2 * height, least + height * height};
        while (first + 1 < lines.size() && is_hidden(lines[lines.size() - 2], lines.back(), line)) lines.pop_back();
        lines.push_back(line);
    }
    printf("%lld\n", least);
}
