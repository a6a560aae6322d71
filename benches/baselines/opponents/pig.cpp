// Pig: value iteration, for one pair of banked scores at a time. It stops once no value changes by 1e-9.
#include <algorithm>
#include <cmath>
#include <cstdio>

static double wins[100][100][100];

// Returns the greatest change.
static double sweep(int mine, int theirs) {
    double change = 0;
    for (int stake = 99 - mine; stake >= 0; stake--) {
        double roll = 1 - wins[theirs][mine][0];
        for (int pips = 2; pips <= 6; pips++) roll += mine + stake + pips >= 100 ? 1 : wins[mine][theirs][stake + pips];
        const double best = std::max(roll / 6, stake ? 1 - wins[theirs][mine + stake][0] : 0);
        change = std::max(change, std::abs(best - wins[mine][theirs][stake]));
        wins[mine][theirs][stake] = best;
    }
    return change;
}

int main() {
    for (int one = 99; one >= 0; one--)
        for (int other = one; other >= 0; other--)
            while (sweep(one, other) + sweep(other, one) > 1e-9) {
            }
    printf("%.6f\n", wins[0][0][0]);
}
