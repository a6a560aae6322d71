// Solitaire Yahtzee. Only the positions between turns are kept; within a turn, dice are thrown and picked up one at a time.
#include <algorithm>
#include <array>
#include <cstdio>
#include <map>
#include <vector>

using Dice = std::array<int, 6>;

static int worth(const Dice &dice, int box) {
    int pips = 0, run = 0, longest = 0, most = *std::max_element(dice.begin(), dice.end());
    for (int face = 0; face < 6; face++) {
        pips += (face + 1) * dice[face];
        longest = std::max(longest, run = dice[face] ? run + 1 : 0);
    }
    const bool has_pair = std::count(dice.begin(), dice.end(), 2);
    const int lower[] = {pips * (most >= 3), pips * (most >= 4), 25 * (most == 3 && has_pair), 30 * (longest >= 4),
                         40 * (longest >= 5), 50 * (most == 5), pips};
    return box < 6 ? (box + 1) * dice[box] : lower[box - 6];
}

int main() {
    const int BOXES = 13, HANDS = 462, PARTIAL = 210;
    // By their number of dice, so the hands of five come last.
    std::vector<Dice> hands = {{}};
    std::map<Dice, int> numbers;
    static int with[PARTIAL][6], worths[HANDS][BOXES];
    for (int hand = 0; hand < PARTIAL; hand++)
        for (int face = 0; face < 6; face++) {
            Dice more = hands[hand];
            more[face]++;
            const auto [known, is_new] = numbers.emplace(more, hands.size());
            if (is_new) hands.push_back(more);
            with[hand][face] = known->second;
        }
    for (int hand = PARTIAL; hand < HANDS; hand++)
        for (int box = 0; box < BOXES; box++) worths[hand][box] = worth(hands[hand], box);

    static double between[1 << BOXES], mean[HANDS];
    for (int filled = (1 << BOXES) - 2; filled >= 0; filled--) {
        for (int hand = PARTIAL; hand < HANDS; hand++) {
            mean[hand] = 0;
            for (int box = 0; box < BOXES; box++)
                if (!(filled >> box & 1)) mean[hand] = std::max(mean[hand], worths[hand][box] + between[filled | 1 << box]);
        }
        for (int throws = 3;; throws--) {
            for (int hand = PARTIAL - 1; hand >= 0; hand--) {
                double sum = 0;
                for (int more : with[hand]) sum += mean[more];
                mean[hand] = sum / 6;
            }
            if (throws == 1) break;
            for (int hand = 0; hand < PARTIAL; hand++)
                for (int more : with[hand]) mean[more] = std::max(mean[more], mean[hand]);
        }
        between[filled] = mean[0];
    }
    printf("%.6f\n", between[0]);
}
