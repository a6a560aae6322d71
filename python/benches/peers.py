"""What a Python programmer would write, or reach for, in place of bestplay."""

import math
from collections.abc import Callable
from typing import Any

import didppy as dp
import networkx as nx

# A solver of didppy's that has not proved its answer in this many seconds is passed over.
PATIENCE = 10


def hanoi(pegs: int, disks: int) -> tuple[int, int]:
    """Breadth first, with the count. A position is the peg of each disk."""
    goal = (pegs - 1,) * disks
    layer = {(0,) * disks: 1}
    seen = set(layer)
    moves = 0
    while goal not in layer:
        following: dict[tuple[int, ...], int] = {}
        for position, ways in layer.items():
            tops = [position.index(peg) if peg in position else disks for peg in range(pegs)]
            for disk in tops:
                for to, top in enumerate(tops):
                    if disk < top:
                        after = (*position[:disk], to, *position[disk + 1 :])
                        if after not in seen:
                            following[after] = following.get(after, 0) + ways
        seen.update(following)
        layer = following
        moves += 1
    return moves, layer[goal]


def maze_graph(maze: list[str]) -> Any:
    graph = nx.Graph()
    for r, row in enumerate(maze):
        for c, cell in enumerate(row):
            if cell != "#" and c > 0 and row[c - 1] != "#":
                graph.add_edge((r, c), (r, c - 1))
            if cell != "#" and r > 0 and maze[r - 1][c] != "#":
                graph.add_edge((r, c), (r - 1, c))
    return graph


def maze_path(graph: Any, side: int) -> int:
    return len(nx.shortest_path(graph, (0, 0), (side - 1, side - 1))) - 1


def knapsack_model(limit: int, weight: list[int], worth: list[int]) -> Any:
    """Items by falling worth per weight, with dominance on the room and Dantzig's bound."""
    items = sorted(zip(weight, worth, strict=True), key=lambda item: -item[1] / item[0])
    n = len(items)
    model = dp.Model(maximize=True, float_cost=True)
    item = model.add_object_type(number=n + 1)
    at = model.add_element_var(object_type=item, target=0)
    room = model.add_int_resource_var(target=limit, less_is_better=False)
    weights = model.add_int_table([each for each, _ in items] + [0])
    worths = model.add_float_table([float(each) for _, each in items] + [0.0])
    cost = dp.FloatExpr.state_cost()
    effects = [(at, at + 1), (room, room - weights[at])]
    fits = [at < n, room >= weights[at]]
    model.add_transition(
        dp.Transition(name="take", cost=worths[at] + cost, effects=effects, preconditions=fits)
    )
    model.add_transition(
        dp.Transition(name="leave", cost=cost, effects=[(at, at + 1)], preconditions=[at < n])
    )
    model.add_base_case([at == n])
    rest = model.add_set_table([list(range(first, n)) for first in range(n + 1)], object_type=item)
    model.add_dual_bound(math.floor(dp.fractional_knapsack(rest[at], room, worths, weights) + 1e-3))
    return model


def round_trip_model(costs: list[list[int]], has_tree: bool) -> Any:
    """With the bounds by the cheapest way into, and out of, each city that is left; or by a spanning tree."""
    n = len(costs)
    model = dp.Model()
    city = model.add_object_type(number=n)
    left = model.add_set_var(object_type=city, target=list(range(1, n)))
    at = model.add_element_var(object_type=city, target=0)
    table = model.add_int_table(costs)
    for to in range(1, n):
        cost = table[at, to] + dp.IntExpr.state_cost()
        effects = [(left, left.remove(to)), (at, to)]
        model.add_transition(
            dp.Transition(name=str(to), cost=cost, effects=effects, preconditions=[left.contains(to)])
        )
    model.add_base_case([left.is_empty()], cost=table[at, 0])
    into = model.add_int_table([min(costs[a][b] for a in range(n) if a != b) for b in range(n)])
    out = model.add_int_table([min(costs[a][b] for b in range(n) if a != b) for a in range(n)])
    model.add_dual_bound(into[left] + into[0])
    model.add_dual_bound(out[left] + out[at])
    if has_tree:
        model.add_dual_bound(dp.minimum_spanning_tree(left.add(at), table) + into[0])
    return model


def solvers(model: Callable[[], Any]) -> dict[str, Callable[[], int | None]]:
    """Each gives the optimum, or `None` if it has not proved one in time."""

    def run(solver: Any, **settings: int) -> int | None:
        solution = solver(model(), quiet=True, time_limit=PATIENCE, **settings).search()
        return round(solution.cost) if solution.is_optimal else None

    return {
        "CAASDy": lambda: run(dp.CAASDy),
        "CABS": lambda: run(dp.CABS),
        "CABS on 2 threads": lambda: run(dp.CABS, threads=2),
    }
