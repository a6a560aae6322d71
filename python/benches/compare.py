"""Times the installed package beside its peers, and prints a Markdown table. A wrong answer fails the run."""

import os
import random
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import bestplay
import peers
from timing import COMMAND, HEADING, beside_didppy, row, timed

GAMES = Path(__file__).parents[2] / "benches" / "games" / "tables"


def tiny_calls() -> None:
    seek = bestplay.game("hide-and-seek")
    knapsack = bestplay.game("poj-3624")
    values = dict(zip(knapsack.inputs, (3, 8, [3, 4, 5], [30, 50, 60]), strict=True))
    row("hide-and-seek, `5 17`", timed(lambda: seek.solve("5 17").best, 5000), target="under 100 \u00b5s")
    row(
        "knapsack, 3 items by name",
        timed(lambda: knapsack.solve(values).best, 5000),
        target="under 100 \u00b5s",
    )


def ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    delays = []
    for after in 0.3, 0.7, 1.1:
        sent = time.perf_counter() + after
        threading.Timer(after, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            _ = bestplay.game("hanoi").solve("4 16").count
        except KeyboardInterrupt:
            delays.append(time.perf_counter() - sent)
    row("Ctrl-C, the slowest of 3", (max(delays), None), target="under 200 ms")


def searches() -> None:
    hanoi = bestplay.game("hanoi")
    command = timed(lambda: subprocess.check_output([COMMAND, "solve", "hanoi"], input="4 12", text=True), 5)
    row("hanoi, 12 disks", timed(lambda: hanoi.solve("4 12").answer, 5), "The command", command, "0.91x")
    plain = timed(lambda: "{}\n{}\n".format(*peers.hanoi(4, 10)))
    row("hanoi, 10 disks", timed(lambda: hanoi.solve("4 10").answer), "A dictionary", plain, "30x")


def maze(side: int = 1000) -> None:
    dice = random.Random(1)
    cells = [
        ["#" if 0 < c and r < side - 1 and dice.random() < 0.25 else "." for c in range(side)]
        for r in range(side)
    ]
    cells[0][0] = "A"
    cells[-1][-1] = "B"
    rows = ["".join(line) for line in cells]
    labyrinth = bestplay.game("labyrinth")
    ours = timed(lambda: len(labyrinth.solve(maze=rows).play or []))
    row(
        f"maze, {side} x {side}",
        ours,
        "networkx",
        timed(lambda: peers.maze_path(peers.maze_graph(rows), side)),
        "10x",
    )
    graph = peers.maze_graph(rows)
    row("The same", ours, "networkx, with its graph built", timed(lambda: peers.maze_path(graph, side)))


def knapsack(name: str, worth_of: Callable[[int], int]) -> None:
    dice = random.Random(2)
    weight = [dice.randint(1, 4000) for _ in range(100)]
    worth = [worth_of(each) for each in weight]
    rules = bestplay.load(GAMES / "knapsack.game")
    values = dict(zip(rules.inputs, (100, 100_000, weight, worth), strict=True))
    beside_didppy(
        name, timed(lambda: rules.solve(values).best), lambda: peers.knapsack_model(100_000, weight, worth)
    )


def round_trip(n: int = 20) -> None:
    dice = random.Random(3)
    costs = [[dice.randint(1, 1000) * (a != b) for b in range(n)] for a in range(n)]
    rules = bestplay.load(GAMES / "round-trip.game")
    ours = timed(lambda: rules.solve({rules.inputs[-1]: costs}).best)
    models = [partial(peers.round_trip_model, costs, has_tree) for has_tree in (False, True)]
    beside_didppy(f"round trip, {n} cities", ours, *models)


def main() -> None:
    print(HEADING)
    tiny_calls()
    ctrl_c()
    searches()
    maze()
    dice = random.Random(4)
    knapsack("knapsack, 100 items, free worths", lambda _: dice.randint(1, 10**6))
    knapsack("knapsack, worth = weight + 400", lambda weight: weight + 400)
    round_trip()


if __name__ == "__main__":
    main()
