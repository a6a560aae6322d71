"""`Rules.stress`."""

import bestplay
import pytest

SEEK = bestplay.game("boj-1697")


def halving(n, k):
    if k <= n:
        return n - k
    if k % 2 == 1:
        return 1 if k == 1 else 1 + min(halving(n, k - 1), halving(n, k + 1))
    return min(k - n, 1 + halving(n, k // 2))


def failure(rules, function):
    with pytest.raises(bestplay.Counterexample) as caught:
        rules.stress(function, duration=600)
    return caught.value


def test_a_right_function_passes_by_values_or_by_text():
    assert SEEK.stress(halving, duration=0.2) > 0
    assert SEEK.stress(lambda **values: halving(**values), duration=0.2) > 0
    assert SEEK.stress(lambda text: f"{halving(*map(int, text.split()))}\n", duration=0.2) > 0


def test_the_best_score_stands_for_a_longer_answer():
    assert bestplay.game("hide-and-seek").stress(halving, duration=0.2) > 0
    found = failure(bestplay.game("hide-and-seek"), lambda n, k: (halving(n, k), 1))
    assert found.values["k"] < 10 and found.expected.split()[1] != "1"


def test_a_wrong_function_gives_a_small_input():
    found = failure(SEEK, lambda k, n: abs(n - k))
    assert (found.input, found.expected, found.message) == (
        "0 4\n",
        "3\n",
        "it returned 4, but the best is 3",
    )
    assert isinstance(found, AssertionError) and "0 4" in str(found)


def test_an_exception_is_a_failure_and_its_cause():
    found = failure(SEEK, lambda n, k: halving(n, k) + 0 // (k < 7))
    assert found.values == {"n": 0, "k": 7} and isinstance(found.__cause__, ZeroDivisionError)


def test_zero_is_not_taken_for_a_count():
    assert "it returned 0" in failure(bestplay.game("coins"), lambda text: 0).message


def test_ctrl_c_within_the_function_ends_the_test():
    def interrupted(n, k):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        SEEK.stress(interrupted)


def test_a_function_that_fits_neither_way_is_refused():
    with pytest.raises(bestplay.ArgumentError, match="names: n, k"):
        SEEK.stress(lambda a, b: 0)
