// CSES 2220: the numbers below a bound, by their first digit that is less.
#include <cstdio>
#include <string>

static long long below(long long bound) {
    const std::string digits = std::to_string(bound);
    const int size = digits.size();
    long long nines[20] = {1}, count = bound > 0;
    for (int i = 1; i < size; i++) count += nines[i] = nines[i - 1] * 9;
    for (int i = 0; i < size && (i < 2 || digits[i - 1] != digits[i - 2]); i++)
        for (char digit = i ? '0' : '1'; digit < digits[i]; digit++)
            if (!i || digit != digits[i - 1]) count += nines[size - 1 - i];
    return count;
}

int main() {
    long long a, b;
    if (scanf("%lld %lld", &a, &b) != 2) return 1;
    printf("%lld\n", below(b + 1) - below(a));
}
