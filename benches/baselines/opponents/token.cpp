// A token on a directed graph: retrograde analysis.
#include <vector>

#include "../fast_input.h"

int main() {
    int n, m;
    if (!read_int(n) || !read_int(m)) return 1;
    std::vector<std::vector<int>> sources(n + 1);
    std::vector<int> unsettled(n + 1), result(n + 1), queue;
    for (int a, b; m-- && read_int(a) && read_int(b);) {
        sources[b].push_back(a);
        unsettled[a]++;
    }
    for (int at = 1; at <= n; at++)
        if (!unsettled[at]) result[at] = -1, queue.push_back(at);
    for (size_t next = 0; next < queue.size(); next++) {
        const int at = queue[next];
        for (int from : sources[at])
            if (!result[from] && (result[at] < 0 || --unsettled[from] == 0)) result[from] = -result[at], queue.push_back(from);
    }
    for (int at = 1; at <= n; at++) printf("%s%c", result[at] > 0 ? "First" : result[at] ? "Second" : "draw", at < n ? ' ' : '\n');
}
