// Walks of k edges: a row of counts times a power of the matrix of edges.
#include <cstdio>
#include <vector>

using Row = std::vector<long long>;
const long long MODULUS = 1000000007;

static Row times(const Row &row, const std::vector<Row> &matrix) {
    Row product(row.size());
    for (size_t via = 0; via < row.size(); via++)
        for (size_t to = 0; to < row.size(); to++) product[to] = (product[to] + row[via] * matrix[via][to]) % MODULUS;
    return product;
}

int main() {
    long long n, k;
    if (scanf("%lld %lld", &n, &k) != 2) return 2;
    std::vector<Row> matrix(n, Row(n));
    for (Row &row : matrix)
        for (long long &edge : row)
            if (scanf("%lld", &edge) != 1) return 2;
    Row ways(n, 1);
    for (; k > 0; k /= 2) {
        if (k % 2) ways = times(ways, matrix);
        std::vector<Row> square;
        for (const Row &row : matrix) square.push_back(times(row, matrix));
        matrix.swap(square);
    }
    long long total = 0;
    for (long long some : ways) total += some;
    printf("%lld\n", total % MODULUS);
}
