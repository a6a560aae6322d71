// Throwing the die: the mean with so many throws left.
#include <algorithm>
#include <cstdio>

int main() {
    int n;
    if (scanf("%d", &n) != 1) return 2;
    double mean = 0;
    while (n--) {
        double sum = 0;
        for (int face = 1; face <= 6; face++) sum += std::max<double>(face, mean);
        mean = sum / 6;
    }
    printf("%.7f\n", mean);
}
