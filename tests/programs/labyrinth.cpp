// The shortest way through a labyrinth. The argument names a mistake or a way; with none it is right.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

namespace {

constexpr int DOWN[] = {-1, 1, 0, 0}, RIGHT[] = {0, 0, -1, 1};
constexpr char NAMES[] = "UDLR";
constexpr int UNSEEN = -1, START = 4;

int height, width;
std::string maze;
// The move by which each cell was first reached.
std::vector<int> reached_by;

int before(int cell) {
    const int move = reached_by.at(cell);
    return cell - DOWN[move] * width - RIGHT[move];
}

void trace_by_recursion(int cell, std::string& path) {
    // As large as the frame of a function with a few locals, compiled without optimisation.
    volatile char locals[32];
    locals[0] = 0;
    if (reached_by.at(cell) == START) return;
    trace_by_recursion(before(cell), path);
    path += static_cast<char>(NAMES[reached_by.at(cell)] + locals[0]);
}

}  // namespace

int main(int argc, char** argv) {
    const std::string mistake = argc > 1 ? argv[1] : "";
    std::ios::sync_with_stdio(false);
    std::cin >> height >> width;
    for (std::string row; std::cin >> row;) maze += row;
    reached_by.assign(maze.size(), UNSEEN);
    std::vector<int> queue = {static_cast<int>(maze.find('A'))};
    reached_by.at(queue[0]) = START;
    // A row has room for 999 cells, and the last is taken for a wall.
    const int usable = mistake == "one-column-short" ? std::min(width, 999) : width;
    for (size_t next = 0; next < queue.size(); next++) {
        for (int move = 0; move < 4; move++) {
            const int row = queue[next] / width + DOWN[move], column = queue[next] % width + RIGHT[move];
            if (row < 0 || row >= height || column < 0 || column >= usable) continue;
            const int cell = row * width + column;
            if (maze.at(cell) == '#' || reached_by.at(cell) != UNSEEN) continue;
            reached_by.at(cell) = move;
            queue.push_back(cell);
        }
    }
    const int goal = static_cast<int>(maze.find('B'));
    if (reached_by.at(goal) == UNSEEN) {
        const bool errs = mistake == "no-play" || (mistake == "large-no-play" && maze.size() > 900000);
        std::cout << (errs ? "YES\n0\n" : "NO\n");
        return 0;
    }
    std::string path;
    if (mistake == "recurses") {
        trace_by_recursion(goal, path);
    } else {
        for (int cell = goal; reached_by.at(cell) != START; cell = before(cell)) path += NAMES[reached_by.at(cell)];
        std::reverse(path.begin(), path.end());
    }
    const bool wraps = mistake == "length-in-16-bits";
    std::cout << "YES\n" << (wraps ? path.size() % 65536 : path.size()) << '\n' << path << '\n';
}
