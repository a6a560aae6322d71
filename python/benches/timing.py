"""Timing, and the rows of a Markdown table. A wrong answer fails the run."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import peers

HEADING = "| Workload | bestplay | Peer | Its time | Ratio | Target |\n|---|--:|---|--:|--:|---|"
# `BESTPLAY` may name the program that cargo builds, which starts sooner than the wheel's.
COMMAND = os.environ.get("BESTPLAY", str(Path(sys.executable).with_name("bestplay")))

Timed = tuple[float, object]


def timed(work: Callable[[], object], rounds: int = 3) -> Timed:
    """The median time, and the answer. What takes over two seconds runs once."""
    times: list[float] = []
    while len(times) < rounds and sum(times[:1]) < 2:
        started = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - started)
    return statistics.median(times), answer


def shown(seconds: float) -> str:
    return (
        f"{seconds * 1e6:.0f} \u00b5s"
        if seconds < 1e-3
        else f"{seconds * 1e3:.3g} ms"
        if seconds < 1
        else f"{seconds:.2f} s"
    )


def row(name: str, ours: Timed, peer: str = "", theirs: Timed | None = None, target: str = "") -> None:
    if theirs and ours[1] != theirs[1]:
        raise SystemExit(f"{name}: we have {ours[1]}, and {peer} has {theirs[1]}")
    beside = f"{shown(theirs[0])} | {theirs[0] / ours[0]:.3g}x" if theirs else " | "
    print(f"| {name} | {shown(ours[0])} | {peer} | {beside} | {target} |", flush=True)


def first_word(*arguments: str) -> str:
    """Of what `bestplay solve` prints."""
    return subprocess.check_output(
        [COMMAND, "solve", *arguments], stdin=subprocess.DEVNULL, text=True
    ).split()[0]


def beside_didppy(name: str, ours: Timed, *models: Callable[[], object]) -> None:
    runs: dict[str, Timed] = {}
    for model in models:
        for solver, run in peers.solvers(model).items():
            done = timed(run)
            if done[1] is not None and (solver not in runs or done[0] < runs[solver][0]):
                runs[solver] = done
    if not runs:
        return row(name, ours, f"didppy: no proof in {peers.PATIENCE} s")
    fastest = min(runs, key=lambda solver: runs[solver][0])
    row(name, ours, f"didppy, {fastest}", runs[fastest])
