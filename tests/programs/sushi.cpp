// Sushi. An argument names a mistake.
#include <array>
#include <cstdio>
#include <map>
#include <string>

static int n;
static std::string mistake;
static std::map<std::array<int, 3>, double> known;

static double mean(int ones, int twos, int threes) {
    const int full = ones + twos + threes;
    if (full == 0) return 0;
    const auto found = known.find({ones, twos, threes});
    if (found != known.end()) return found->second;
    double sum = n;
    if (ones) sum += ones * mean(ones - 1, twos, threes);
    if (twos) sum += twos * mean(ones + 1, twos - 1, threes);
    if (threes) sum += threes * mean(ones, twos + 1, threes - 1);
    double value = sum / (mistake == "forgets-the-loop" ? n : full);
    if (mistake == "float") value = float(value);
    if (mistake == "fixed-rounds") {
        value = 0;
        for (int round = 0; round < 100; round++) value = (sum + (n - full) * value) / n;
    }
    return known[{ones, twos, threes}] = value;
}

int main(int count, char **arguments) {
    if (count > 1) mistake = arguments[1];
    int dishes[4] = {};
    if (scanf("%d", &n) != 1) return 1;
    for (int dish = 0, pieces; dish < n && scanf("%d", &pieces) == 1; dish++) dishes[pieces]++;
    printf("%.12f\n", mean(dishes[1], dishes[2], dishes[3]));
}
