// A tree as contestants read it: a list of neighbours for each vertex.
#pragma once
#include <vector>

#include "../fast_input.h"

static std::vector<std::vector<int>> neighbours;

static bool read_tree(int n) {
    neighbours.resize(n + 1);
    for (int edge = 1, x, y; edge < n; edge++) {
        if (!read_int(x) || !read_int(y)) return false;
        neighbours[x].push_back(y);
        neighbours[y].push_back(x);
    }
    return true;
}
