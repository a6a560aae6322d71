// Sushi: the mean for each count of dishes with three, two and one pieces.
#include <cstdio>

static double mean[302][302][302];

int main() {
    int n, count[4] = {};
    if (scanf("%d", &n) != 1) return 2;
    for (int dish = 0, pieces; dish < n; dish++) {
        if (scanf("%d", &pieces) != 1) return 2;
        count[pieces]++;
    }
    for (int threes = 0; threes <= count[3]; threes++)
        for (int twos = 0; threes + twos <= n; twos++)
            for (int ones = threes + twos == 0; threes + twos + ones <= n; ones++) {
                double sum = n;
                if (ones) sum += ones * mean[threes][twos][ones - 1];
                if (twos) sum += twos * mean[threes][twos - 1][ones + 1];
                if (threes) sum += threes * mean[threes - 1][twos + 1][ones];
                mean[threes][twos][ones] = sum / (ones + twos + threes);
            }
    printf("%.7f\n", mean[count[3]][count[2]][count[1]]);
}
