"""Times the command beside didppy's usual models on the published instances in the folder that is given."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import didppy as dp
from timing import HEADING, beside_didppy, first_word, timed

HINTED = Path(__file__).parents[2] / "benches" / "games" / "scheduling" / "time-windows-hinted.game"


def time_windows_model(numbers: list[int]) -> Any:
    """With dominance on the time, the look-ahead, and the cheapest ways in and out."""
    n = numbers[0]
    roads = [numbers[1 + n * a : 1 + n * (a + 1)] for a in range(n)]
    opens, closes = numbers[1 + n * n :: 2], numbers[2 + n * n :: 2]
    near = [row[:] for row in roads]
    for k in range(1, n):
        near = [[min(known, row[k] + rest) for known, rest in zip(row, near[k], strict=True)] for row in near]
    model = dp.Model()
    place = model.add_object_type(number=n)
    left = model.add_set_var(object_type=place, target=list(range(1, n)))
    at = model.add_element_var(object_type=place, target=0)
    time = model.add_int_resource_var(target=0, less_is_better=True)
    road, nearest = model.add_int_table(roads), model.add_int_table(near)
    for to in range(1, n):
        effects = [(left, left.remove(to)), (at, to), (time, dp.max(time + road[at, to], opens[to]))]
        tests = [left.contains(to), time + road[at, to] <= closes[to]]
        cost = road[at, to] + dp.IntExpr.state_cost()
        model.add_transition(dp.Transition(name=str(to), cost=cost, effects=effects, preconditions=tests))
        model.add_state_constr(~left.contains(to) | (time + nearest[at, to] <= closes[to]))
    model.add_base_case([left.is_empty()], cost=road[at, 0])
    into = model.add_int_table([min(roads[a][b] for a in range(n) if a != b) for b in range(n)])
    out = model.add_int_table([min(roads[a][b] for b in range(n) if a != b) for a in range(n)])
    model.add_dual_bound(into[left] + into[0])
    model.add_dual_bound(out[left] + out[at])
    return model


def assembly_line_model(numbers: list[int]) -> Any:
    """With dominance on the idle time, full loads, and the three bounds of bin packing."""
    n, c = numbers[:2]
    times, pairs = numbers[3 : 3 + n], list(zip(numbers[3 + n :: 2], numbers[4 + n :: 2], strict=True))
    model = dp.Model()
    task = model.add_object_type(number=n)
    left = model.add_set_var(object_type=task, target=list(range(n)))
    idle = model.add_int_resource_var(target=0, less_is_better=False)
    before = model.add_set_table(
        [[a - 1 for a, b in pairs if b - 1 == j] for j in range(n)], object_type=task
    )
    fits = [left.contains(j) & (idle >= times[j]) & left.isdisjoint(before[j]) for j in range(n)]
    rest = dp.IntExpr.state_cost()
    for j in range(n):
        effects = [(left, left.remove(j)), (idle, idle - times[j])]
        tests = [left.contains(j), idle >= times[j], left.isdisjoint(before[j])]
        model.add_transition(dp.Transition(name=str(j), cost=rest, effects=effects, preconditions=tests))
    opening = dp.Transition(
        name="open", cost=rest + 1, effects=[(idle, c)], preconditions=[~it for it in fits]
    )
    model.add_transition(opening, forced=True)
    model.add_base_case([left.is_empty()])
    halves = [2 if 2 * t > c else int(2 * t == c) for t in times]
    sixths = [
        6 if 3 * t > 2 * c else 4 if 3 * t == 2 * c else 3 if 3 * t > c else 2 * (3 * t == c) for t in times
    ]
    model.add_dual_bound((model.add_int_table(times)[left] - idle + c - 1) // c)
    model.add_dual_bound((model.add_int_table(halves)[left] + 1) // 2 - (2 * idle >= c).if_then_else(1, 0))
    model.add_dual_bound((model.add_int_table(sixths)[left] + 5) // 6 - (3 * idle >= c).if_then_else(1, 0))
    return model


def race(game: str, file: Path, model: Callable[[list[int]], Any]) -> None:
    ours = timed(lambda: int(first_word(game, str(file))))
    numbers = [int(word) for word in file.read_text().split()]
    beside_didppy(f"{Path(game).stem}, {file.stem}", ours, partial(model, numbers))


def main(cases: Path) -> None:
    print(HEADING)
    for file in sorted((cases / "time-windows").glob("*.txt")):
        race(str(HINTED), file, time_windows_model)
    for name in ["n40w60", "n60w60", "n40w100"]:
        race("time-windows", cases / "time-windows" / f"{name}.txt", time_windows_model)
    for file in sorted((cases / "assembly-line").glob("*.txt")):
        race("assembly-line", file, assembly_line_model)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
