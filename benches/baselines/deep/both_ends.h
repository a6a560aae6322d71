// Breadth-first search from both ends with the count, for moves that undo each other. It always extends the smaller
// side, and stores nothing more once the two have met.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <unordered_map>
#include <vector>

struct Label {
    int moves;
    uint64_t ways;
};

// `neighbours(position, visit)` calls `visit` for each move. Prints the fewest moves, `gap` and the count, or -1.
template <class Neighbours>
void both_ends(uint64_t start, uint64_t goal, char gap, Neighbours neighbours) {
    std::unordered_map<uint64_t, Label> seen[2] = {{{start, {0, 1}}}, {{goal, {0, 1}}}};
    std::vector<std::pair<const uint64_t, Label>*> layer[2] = {{&*seen[0].begin()}, {&*seen[1].begin()}}, next;
    int depth[2] = {0, 0};
    uint64_t count = start == goal;
    while (count == 0) {
        const int side = layer[1].size() < layer[0].size();
        if (layer[side].empty()) {
            puts("-1");
            return;
        }
        const int moves = ++depth[side];
        next.clear();
        for (const auto* from : layer[side]) {
            neighbours(from->first, [&](uint64_t to) {
                const auto other = seen[1 - side].find(to);
                if (other != seen[1 - side].end()) count += from->second.ways * other->second.ways;
                if (count > 0) return;
                const auto [entry, is_new] = seen[side].try_emplace(to, Label{moves, 0});
                if (is_new) next.push_back(&*entry);
                if (entry->second.moves == moves) entry->second.ways += from->second.ways;
            });
        }
        layer[side].swap(next);
    }
    printf("%d%c%llu\n", depth[0] + depth[1], gap, (unsigned long long)count);
    // Freeing the maps node by node would take a third as long again.
    fflush(stdout);
    _Exit(0);
}
