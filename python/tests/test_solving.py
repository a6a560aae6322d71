"""Inputs and answers."""

import itertools
import math
import pickle
import subprocess
import sys
import sysconfig
from pathlib import Path

import bestplay
import pytest

KNAPSACK = """
input n: 1..100, limit: 1..1000
input for i in 1..n { weight: 1..1000, worth: 1..1000 }
state next: 1..n + 1 = 1, load: 0..limit
move take { load += weight[next]; require load <= limit; value += worth[next]; next += 1 }
move leave { next += 1 }
goal next > n
maximize value
"""


def test_text_a_path_and_values_give_one_answer(tmp_path):
    (tmp_path / "knapsack.game").write_text(KNAPSACK)
    (tmp_path / "in").write_text("3 8\n3 30\n4 50\n5 60\n", encoding="utf-16")
    rules = bestplay.load(tmp_path / "knapsack.game")
    values = {"limit": 8, "weight": (3, 4, 5), "worth": [30, 50, 60]}
    solutions = [
        rules.solve("3 8  3 30  4 50  5 60"),
        rules.solve(tmp_path / "in"),
        rules.solve(values),
        rules.solve(n=3, **values),
        rules.solve(limit=8, weight=range(3, 6), worth=[30, 50, 60]),
    ]
    assert [(each.best, each.count, each.play) for each in solutions] == [
        (90, 1, ["take", "leave", "take"])
    ] * 5


def test_numpy_arrays_are_values():
    np = pytest.importorskip("numpy")
    rules = bestplay.Rules(KNAPSACK)
    items = np.array([[3, 30], [4, 50], [5, 60]], dtype=np.uint8)
    assert rules.solve(limit=np.int64(8), weight=items[:, 0], worth=items[:, 1]).best == 90
    assert bestplay.game("labyrinth").solve(maze=np.array([list("A.#"), list("..B")])).best == 3
    assert bestplay.game("raiden").solve(cover=0, sky=np.eye(3, dtype=bool)).best == 3
    with pytest.raises(bestplay.InputError, match="weight"):
        rules.solve(limit=8, weight=items[:, 0] / 2, worth=items[:, 1])


def test_numpy_is_not_imported():
    code = (
        "import sys, bestplay; bestplay.game('coins').solve('1 1 1').count; sys.exit('numpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_name_that_python_reserves_can_be_given():
    assert bestplay.game("flights").solve(cities=2, from_=[1], to=[2], fare=[9]).scores == {"price": 9}


def test_numbers_have_any_size():
    far = 10**5000
    assert bestplay.game("hide-and-seek").solve(n=far, k=0).best == far
    field = bestplay.game("labyrinth").solve(maze=["A" + "." * 99] + ["." * 100] * 98 + ["." * 99 + "B"])
    assert field.count == math.comb(198, 99)
    assert field.count_modulo(10**30) == math.comb(198, 99) % 10**30
    assert field.nth_play(field.count - 1) == ["R"] * 99 + ["D"] * 99
    assert next(field.plays()) == ["D"] * 99 + ["R"] * 99


def test_a_game_with_no_play_has_an_empty_solution():
    solution = bestplay.game("labyrinth").solve(maze=["A#B"])
    assert (solution.best, solution.count, solution.play, solution.scores) == (None, 0, None, None)
    assert (list(solution.plays()), solution.samples(3), solution.answer) == ([], [], "NO\n")
    assert "no play ends the game" in solution._repr_svg_()


def test_infinitely_many_plays_come_by_their_length():
    solution = bestplay.game("sokoban").with_options(pushes=1).solve("#@ $.#")
    assert solution.count == math.inf
    assert [len(play) for play in itertools.islice(solution.plays(), 3)] == [2, 4, 6]
    with pytest.raises(bestplay.InfinitelyManyError):
        solution.samples(1)


def test_several_cases_need_solve_all():
    sokoban = bestplay.game("sokoban")
    levels = "#@$.#\n\n#@ $.#\n"
    assert [each.best for each in sokoban.solve_all(levels)] == [1, 2]
    with pytest.raises(bestplay.InputError, match="solve_all"):
        sokoban.solve(levels)


def test_errors_carry_their_place():
    with pytest.raises(bestplay.RulesError) as caught:
        bestplay.Rules("state x: 0..1\ngoal y == 1  minimize moves")
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert (error.file, error.line, error.column) == ("<rules>", 2, 6)
        assert "`y`" in error.message and "goal y == 1" in str(error)
    with pytest.raises(bestplay.InputError) as caught:
        bestplay.game("hanoi").solve("3\n 99")
    assert (caught.value.line, caught.value.column) == (2, 2)
    with pytest.raises(bestplay.FileError):
        bestplay.game("hanoi").solve(Path("no such file"))


def test_the_command_gives_the_same_answers():
    command = str(Path(sysconfig.get_path("scripts"), "bestplay"))
    done = subprocess.run(
        [command, "plays", "hanoi", "--sample", "3"], input=b"4 6", capture_output=True, check=True
    )
    assert [line.split() for line in done.stdout.decode().splitlines()] == bestplay.game("hanoi").solve(
        "4 6"
    ).samples(3)
    refused = subprocess.run([command, "solve", "hanoi"], input=b"9 9", capture_output=True)
    assert refused.returncode == 2 and b"pegs" in refused.stderr


def test_two_players():
    solution = bestplay.game("deque").solve(a=[10, 100, 10])
    assert (solution.players, solution.winner, solution.best) == (("Taro", "Jiro"), "Jiro", -80)
    assert solution.play == ["front", "front", "front"]
    advice = bestplay.game("stones").solve(k=4, a=[2, 3]).advice(stones=1)
    assert (advice.value, advice.length, advice.moves) == (-1, 0, [])
    assert bestplay.game("heaps").solve(s=[1, 2, 3, 4, 5], a=[2, 4, 7]).grundy == 7
    assert bestplay.game("tic-tac-toe").solve().replay("1,1 1,2").mistake == 1
